from . import db


def listing():
    kinds = []
    for kind in db.rows("SELECT id, name FROM kinds ORDER BY name"):
        copies = db.rows("SELECT tag, status FROM copies WHERE kind_id = ? AND status != 'retired'", kind["id"])
        available = sum(copy["status"] == "shelf" for copy in copies)
        kinds.append({**kind, "available": available, "copies": [dict(copy) for copy in copies]})
    return kinds


def add_copy(kind_id, tag):
    with db.transaction() as tx:
        tx.execute("INSERT INTO copies (kind_id, tag) VALUES (?, ?)", (kind_id, tag))
