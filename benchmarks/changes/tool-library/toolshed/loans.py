from datetime import date, timedelta

from . import db, members, opening

MAX_OPEN_LOANS = 5
MAX_RENEWALS = 2


def _due(start, copy_id):
    days = db.one("SELECT loan_days FROM kinds JOIN copies ON kind_id = kinds.id WHERE copies.id = ?", copy_id)[0]
    return opening.next_opening_day(start + timedelta(days=days)).isoformat()


def lend(tag, member_id):
    with db.transaction() as tx:
        copy = db.one("SELECT * FROM copies WHERE tag = ?", tag)
        if copy is None or copy["status"] != "shelf":
            raise db.Refused("That copy is not on the shelf.")
        if members.is_suspended(member_id):
            raise db.Refused("This member is suspended.")
        if (
            db.one("SELECT count(*) FROM loans WHERE member_id = ? AND returned_at IS NULL", member_id)[0]
            >= MAX_OPEN_LOANS
        ):
            raise db.Refused("This member has too many tools out.")
        due = _due(opening.today(), copy["id"])
        tx.execute("INSERT INTO loans (copy_id, member_id, due_on) VALUES (?, ?, ?)", (copy["id"], member_id, due))
        tx.execute("UPDATE copies SET status = 'on_loan' WHERE id = ?", (copy["id"],))
    return due


def check_in(tag, fault=None):
    with db.transaction() as tx:
        loan = db.one(
            "SELECT loans.* FROM loans JOIN copies ON copies.id = copy_id WHERE tag = ? AND returned_at IS NULL", tag
        )
        if loan is None:
            raise db.Refused("That copy is not on loan.")
        tx.execute("UPDATE loans SET returned_at = CURRENT_TIMESTAMP WHERE id = ?", (loan["id"],))
        tx.execute("UPDATE copies SET status = ? WHERE id = ?", ("repair" if fault else "shelf", loan["copy_id"]))
        if fault:
            tx.execute("INSERT INTO repairs (copy_id, fault) VALUES (?, ?)", (loan["copy_id"], fault))


def renew(loan_id):
    with db.transaction() as tx:
        loan = db.one("SELECT * FROM loans WHERE id = ? AND returned_at IS NULL", loan_id)
        if loan is None or loan["renewals"] >= MAX_RENEWALS:
            raise db.Refused("This loan cannot be renewed.")
        due = _due(date.fromisoformat(loan["due_on"]), loan["copy_id"])
        tx.execute("UPDATE loans SET due_on = ?, renewals = renewals + 1 WHERE id = ?", (due, loan_id))
    return due
