CREATE TABLE repairs (
    id INTEGER PRIMARY KEY,
    copy_id INTEGER NOT NULL REFERENCES copies (id),
    fault TEXT NOT NULL,
    finished_at TEXT
);

CREATE TABLE outbox (
    id INTEGER PRIMARY KEY,
    member_id INTEGER NOT NULL REFERENCES members (id),
    subject TEXT NOT NULL,
    body TEXT NOT NULL,
    sent_at TEXT
);

-- Holidays, shown on the home page.
CREATE TABLE closures (day TEXT PRIMARY KEY, reason TEXT NOT NULL);
