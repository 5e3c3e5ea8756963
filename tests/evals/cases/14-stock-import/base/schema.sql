CREATE TABLE stock (
    sku TEXT PRIMARY KEY,
    quantity INTEGER NOT NULL CHECK (quantity >= 0),
    counted_on TEXT
);

CREATE TABLE movements (
    id INTEGER PRIMARY KEY,
    sku TEXT NOT NULL REFERENCES stock (sku),
    delta INTEGER NOT NULL,
    reason TEXT NOT NULL
);
