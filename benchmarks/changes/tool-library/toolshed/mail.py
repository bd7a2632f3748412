import smtplib
from email.message import EmailMessage

from flask import current_app

from . import db


def queue(member_id, subject, body):
    db.connection().execute(
        "INSERT INTO outbox (member_id, subject, body) VALUES (?, ?, ?)", (member_id, subject, body)
    )


def send_queued():
    waiting = db.rows("SELECT outbox.*, email FROM outbox JOIN members ON members.id = member_id WHERE sent_at IS NULL")
    with smtplib.SMTP(current_app.config["SMTP_HOST"]) as smtp:
        for row in waiting:
            message = EmailMessage()
            message["From"], message["To"], message["Subject"] = "desk@toolshed.example", row["email"], row["subject"]
            message.set_content(row["body"])
            smtp.send_message(message)
            db.connection().execute("UPDATE outbox SET sent_at = CURRENT_TIMESTAMP WHERE id = ?", (row["id"],))
