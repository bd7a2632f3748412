CREATE TABLE members (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    email TEXT NOT NULL UNIQUE,
    role TEXT NOT NULL DEFAULT 'member' CHECK (role IN ('member', 'volunteer', 'coordinator')),
    paid_until TEXT NOT NULL
);

CREATE TABLE kinds (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    loan_days INTEGER NOT NULL DEFAULT 7
);

CREATE TABLE copies (
    id INTEGER PRIMARY KEY,
    kind_id INTEGER NOT NULL REFERENCES kinds (id),
    tag TEXT NOT NULL UNIQUE,
    status TEXT NOT NULL DEFAULT 'shelf' CHECK (status IN ('shelf', 'on_loan', 'repair', 'retired'))
);

CREATE TABLE loans (
    id INTEGER PRIMARY KEY,
    copy_id INTEGER NOT NULL REFERENCES copies (id),
    member_id INTEGER NOT NULL REFERENCES members (id),
    lent_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    due_on TEXT NOT NULL,
    renewals INTEGER NOT NULL DEFAULT 0,
    returned_at TEXT
);
CREATE UNIQUE INDEX one_open_loan ON loans (copy_id) WHERE returned_at IS NULL;
