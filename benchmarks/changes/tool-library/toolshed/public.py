from flask import Blueprint, abort

from . import catalogue, db, loans, members

routes = Blueprint("public", __name__)


@routes.get("/api/catalogue")
def show_catalogue():
    return {"kinds": catalogue.listing()}


@routes.get("/api/closures")
def show_closures():
    return {"closures": [dict(row) for row in db.rows("SELECT * FROM closures WHERE day >= date('now')")]}


@routes.get("/api/me/loans")
def my_loans():
    found = db.rows("SELECT * FROM loans WHERE member_id = ? AND returned_at IS NULL", members.current()["id"])
    return {"loans": [dict(loan) for loan in found]}


@routes.post("/api/me/loans/<int:loan_id>/renew")
def renew_mine(loan_id):
    if not db.one("SELECT 1 FROM loans WHERE id = ? AND member_id = ?", loan_id, members.current()["id"]):
        abort(404)
    return {"due_on": loans.renew(loan_id)}
