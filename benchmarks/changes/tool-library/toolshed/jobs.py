from datetime import timedelta

from . import db, mail, opening


def nightly():
    tomorrow = (opening.today() + timedelta(days=1)).isoformat()
    for loan in db.rows("SELECT * FROM loans WHERE returned_at IS NULL AND due_on = ?", tomorrow):
        mail.queue(loan["member_id"], "A tool is due tomorrow", "Bring it back, or renew it on your loans page.")
    mail.send_queued()
