from email.message import EmailMessage

from app.customers import Customer


def invoice_message(customer: Customer, number: str) -> EmailMessage:
    message = EmailMessage()
    message["To"] = customer.invoice_recipient
    message["Subject"] = f"Invoice {number}"
    message.set_content(f"Hello {customer.name}, invoice {number} is ready.")
    return message
