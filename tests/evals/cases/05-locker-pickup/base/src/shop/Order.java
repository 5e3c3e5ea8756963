package shop;

/** Loaded and changed only while its database row is locked. Enums are stored by name. */
public final class Order {
    private Status status = Status.PLACED;

    public Status status() {
        return status;
    }

    void moveTo(Status next) {
        status = next;
    }
}
