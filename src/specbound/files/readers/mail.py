"""A saved email: its subject and its body."""

import email
import email.policy
import re
from collections.abc import Iterator
from email.message import EmailMessage
from pathlib import Path

from specbound.files.readers.parts import Part, TextPart, Unread
from specbound.files.readers.web_page import page_parts
from specbound.files.text import decode


def read(data: bytes, path: Path) -> Iterator[Part]:
    return _message(email.message_from_bytes(data, policy=email.policy.default), path)


def _message(message: EmailMessage, path: Path) -> Iterator[Part]:
    if message["subject"]:
        yield TextPart("paragraph", f"Subject: {message['subject']}")
    # Only the HTML body shows what is struck, and where a table's cells are.
    for body in (found for kind in ("html", "plain") if (found := message.get_body([kind])) is not None):
        payload = body.get_payload(decode=True)
        if (text := decode(payload if isinstance(payload, bytes) else b"", path, body.get_content_charset())).strip():
            if body.get_param("format") == "flowed":
                text = re.sub(r"(?m)(?<!^--) \r?\n(?:>+ ?)?", " ", text)
            yield from page_parts(text) if body.get_content_subtype() == "html" else [TextPart("plain", text)]
            break
    for attachment in message.iter_attachments():
        if attachment.get_content_type() == "message/rfc822":
            yield from _message(attachment.get_content(), path)
        else:
            name = attachment.get_filename() or attachment.get_content_type()
            yield Unread(f"The attachment {name!r} was not read.", "Save it, and give it as a request of its own.")
