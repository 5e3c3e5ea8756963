package shop;

import java.util.Optional;

/** Loaded and changed only while its database row is locked. Enums are stored by name. */
public final class Order {
    private Status status = Status.PLACED;
    private Locker locker;

    public Status status() {
        return status;
    }

    public Optional<Locker> locker() {
        return Optional.ofNullable(locker);
    }

    void moveTo(Status next) {
        status = next;
        locker = null;
    }

    void placeIn(Locker destination) {
        status = Status.IN_LOCKER;
        locker = destination;
    }
}
