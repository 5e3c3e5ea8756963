package shop;

public enum Status {
    PLACED,
    PACKED,
    IN_TRANSIT,
    IN_LOCKER,
    DELIVERED,
    CANCELLED
}
