SET LOCAL lock_timeout = '5s';

ALTER TABLE customers ADD COLUMN billing_email text;

ALTER TABLE customers RENAME COLUMN email TO contact_email;

COMMENT ON COLUMN customers.billing_email IS 'Receives invoices. NULL means the contact address.';
