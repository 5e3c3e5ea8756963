package shop;

public final class TrackingPage {
    public String headline(Order order) {
        return switch (order.status()) {
            case PLACED -> "We have your order";
            case PACKED -> "Packed and waiting for the carrier";
            case IN_TRANSIT -> "On its way";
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
            case DELIVERED -> 100;
        };
    }
}
