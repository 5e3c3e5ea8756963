CREATE TABLE tickets (
    id INTEGER PRIMARY KEY,
    team_id INTEGER NOT NULL,
    assignee_id INTEGER,
    subject TEXT NOT NULL,
    status TEXT NOT NULL,
    priority INTEGER NOT NULL DEFAULT 2,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    due_at INTEGER
);
CREATE INDEX tickets_team ON tickets (team_id, status);
CREATE TABLE ticket_tags (
    ticket_id INTEGER NOT NULL REFERENCES tickets,
    tag TEXT NOT NULL COLLATE NOCASE,
    PRIMARY KEY (ticket_id, tag)
);
