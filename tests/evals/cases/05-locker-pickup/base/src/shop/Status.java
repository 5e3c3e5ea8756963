package shop;

public enum Status {
    PLACED,
    PACKED,
    IN_TRANSIT,
    DELIVERED,
    CANCELLED
}
