import sqlite3
from contextlib import contextmanager
from pathlib import Path

from flask import current_app, g


class Refused(Exception):
    """A rule of the library forbids this. The message is shown to the person."""


def connection():
    if "db" not in g:
        g.db = sqlite3.connect(current_app.config["DATABASE"], isolation_level=None, timeout=5)
        g.db.row_factory = sqlite3.Row
        g.db.execute("PRAGMA foreign_keys = ON")
    return g.db


def close(_error):
    if "db" in g:
        g.pop("db").close()


def one(sql, *values):
    return connection().execute(sql, values).fetchone()


def rows(sql, *values):
    return connection().execute(sql, values).fetchall()


@contextmanager
def transaction():
    with connection() as db:
        db.execute("BEGIN IMMEDIATE")
        yield db


def migrate():
    done = one("PRAGMA user_version")[0]
    for number, file in enumerate(sorted(Path("migrations").glob("*.sql")), 1):
        if number > done:
            connection().executescript(f"BEGIN; {file.read_text()} PRAGMA user_version = {number}; COMMIT;")
