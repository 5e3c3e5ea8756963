package shop;

import java.util.Map;

/** Applies the carrier's events, which arrive once each and in order. */
public final class CarrierEvents {
    public void apply(Order order, String code, Map<String, String> fields) {
        switch (code) {
            case "PICKED_UP" -> order.moveTo(Status.IN_TRANSIT);
            case "LOCKER_DEPOSIT" -> order.placeIn(Locker.from(fields));
            case "HANDED_OVER", "LOCKER_COLLECTED" -> order.moveTo(Status.DELIVERED);
            default -> { }
        }
    }
}
