from functools import wraps

from flask import abort, request

from . import db, opening

GRACE_DAYS = 14


def current():
    """The proxy in front of us signs people in, and sets this header."""
    return db.one("SELECT * FROM members WHERE email = ?", request.headers.get("X-Auth-Email")) or abort(401)


def staff_only(view):
    @wraps(view)
    def guarded(**arguments):
        if current()["role"] == "member":
            abort(403)
        return view(**arguments)

    return guarded


def is_suspended(member_id):
    today = opening.today().isoformat()
    lapsed = db.one("SELECT 1 FROM members WHERE id = ? AND paid_until < ?", member_id, today)
    late = db.one(
        "SELECT 1 FROM loans WHERE member_id = ? AND returned_at IS NULL AND due_on < date(?, ?)",
        member_id,
        today,
        f"-{GRACE_DAYS} days",
    )
    return bool(lapsed or late)
