"""Keys and passwords that are written out."""

import re

from specbound.metrics.gates.context import CheckContext, Faults, GateFault
from specbound.metrics.text.plain_text import plainly
from specbound.metrics.text.secrets import find_secrets, outermost
from specbound.metrics.text.spans import Span


def _is_plain(value: str) -> bool:
    return plainly(value) == value and not re.search(r"&#\w+;", value)


def secrets_of(context: CheckContext) -> list[tuple[Span, str]]:
    """The spans of every secret, in the text as it is written or as it is shown."""
    document = context.document
    shown = [(document.span(*span), kind) for span, kind in find_secrets(document.plain)]
    # An entity or invisible character makes any word look random, so such a value is judged only as it is shown.
    written = [(span, kind) for span, kind in find_secrets(document.text) if _is_plain(document.text[slice(*span)])]
    return outermost([*written, *shown])


def secret(context: CheckContext) -> Faults:
    """A key, token or password is written out.

    This gate always runs. It knows the shapes of common keys, passwords in addresses and headers, and values given to
    a name such as `password`. A placeholder or variable is accepted, and the message never repeats the value.

    flagged: "Connect with `postgres://app:Tr0ub4dor-made-up@db.example/shop`."
    accepted: "Connect with `postgres://app:${DB_PASSWORD}@db.example/shop`."
    """
    for span, kind in context.shared(secrets_of):
        yield GateFault(
            f"A {kind} is written out here.", "Put a placeholder in its place, and change the real one.", span
        )
