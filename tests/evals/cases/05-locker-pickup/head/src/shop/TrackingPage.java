package shop;

public final class TrackingPage {
    public String headline(Order order) {
        return switch (order.status()) {
            case PLACED -> "We have your order";
            case PACKED -> "Packed and waiting for the carrier";
            case IN_TRANSIT -> "On its way";
            case IN_LOCKER -> "Ready to collect at " + order.locker().orElseThrow().label();
            case DELIVERED -> "Delivered";
            case CANCELLED -> "Cancelled";
        };
    }

    public int progressPercent(Order order) {
        return switch (order.status()) {
            case CANCELLED -> 0;
            case PLACED -> 10;
            case PACKED -> 30;
            case IN_TRANSIT -> 60;
            case IN_LOCKER -> 90;
            case DELIVERED -> 100;
        };
    }
}
