package shop;

import java.util.function.Consumer;

/** Actions that a customer can take without contacting support. */
public final class SelfService {
    private final Consumer<Order> refund;
    private final Consumer<Order> restock;

    public SelfService(Consumer<Order> refund, Consumer<Order> restock) {
        this.refund = refund;
        this.restock = restock;
    }

    public boolean cancel(Order order) {
        switch (order.status()) {
            case IN_TRANSIT:
            case DELIVERED:
            case CANCELLED:
                return false;
            default:
                order.moveTo(Status.CANCELLED);
                refund.accept(order);
                restock.accept(order);
                return true;
        }
    }
}
