from flask import Blueprint, request

from . import catalogue, loans, repairs
from .members import staff_only

# The desk screen shows each reply's `message` to the volunteer as it is.
routes = Blueprint("desk", __name__)


@routes.post("/lend")
@staff_only
def lend():
    return {"message": f"Due on {loans.lend(request.json['tag'], request.json['member_id'])}."}


@routes.post("/check-in")
@staff_only
def check_in():
    fault = request.json.get("fault")
    loans.check_in(request.json["tag"], fault)
    return {"message": "Put it on the repair bench." if fault else "Put it back on the shelf."}


@routes.post("/loans/<int:loan_id>/renew")
@staff_only
def renew(loan_id):
    return {"message": f"Now due on {loans.renew(loan_id)}."}


@routes.post("/repairs/<int:repair_id>/finish")
@staff_only
def finish_repair(repair_id):
    repairs.finish(repair_id, mended=request.json["mended"])
    return {"message": "Saved."}


@routes.post("/kinds/<int:kind_id>/copies")
@staff_only
def add_copy(kind_id):
    catalogue.add_copy(kind_id, request.json["tag"])
    return {"message": "Added."}
