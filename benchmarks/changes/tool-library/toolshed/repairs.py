from . import db


def finish(repair_id, *, mended):
    with db.transaction() as tx:
        repair = db.one("SELECT * FROM repairs WHERE id = ? AND finished_at IS NULL", repair_id)
        if repair is None:
            raise db.Refused("That repair is not open.")
        tx.execute("UPDATE repairs SET finished_at = CURRENT_TIMESTAMP WHERE id = ?", (repair_id,))
        tx.execute("UPDATE copies SET status = ? WHERE id = ?", ("shelf" if mended else "retired", repair["copy_id"]))
