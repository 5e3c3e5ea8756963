CREATE TABLE usage (
    account_id INTEGER NOT NULL,
    day TEXT NOT NULL,
    region TEXT NOT NULL,
    product TEXT NOT NULL,
    units INTEGER NOT NULL CHECK (units > 0)
);
CREATE INDEX usage_account_day ON usage (account_id, day);
