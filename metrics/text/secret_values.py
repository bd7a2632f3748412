"""Tells a secret's label from other names, and its value from a placeholder, a reference or a description."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from specbound.metrics.text.rules import additions_in_force, either, from_rules, listed, rules
from specbound.signatures.settings import Settings

# What stands in the place of each character of a secret that was masked.
MARK = "▮"

# "maybe" is a name such as `key`, which is given to other things too.
Label = Literal["password", "key", "maybe", "pin"]

_WORD = re.compile(r"[A-Z]+(?![^\W\dA-Z_])|[^\W\d_][^\W\dA-Z_]*|\d+")
_BLANKED = re.compile(r"(?<![a-wyz])x{4}|X{4}|\*{3}|\.{3}|[…•●▮▰▬]|\A(?:[xX-]+|[\W_]{1,3})\Z")
# A variable, template, tag, call, path or address: each says where the secret is kept.
_POINTER = re.compile(
    r"\$[{(].*|\$(?:[A-Z_][A-Z\d_]*|[a-z_]+\d?|[a-z]+(?:[A-Z][a-z]+)+|env:\w+|\d)|%[\w(]+[%)]s?|<[^>]*>?|\{[{%].*|\{[^}]*\}?"
    r"|\[[^\]]*\]?|\[.*\]\(.*|![A-Za-z][a-z]+|@?[A-Za-z_][\w.:]*(?:[(\[<][^)\]>]*|\((?!\d{4}\)).*\)|\[.*\]|<.*>)"
    r"|(?:~|\.{0,2})(?:/[a-z.][\w.-]*)+/?|[A-Z]:\\.*|[a-z][a-z+]*://.*|(?:arn|vault|env|file|ssm):\S+"
)
# A figure, range, date, id, version, email address or relative path.
_FIGURE = re.compile(
    r"\d+\+?(?:(?:-[a-z]+)+|[a-z]{1,2}|(?:min|sec|hr|hour|day|bit|byte|char|digit)s?|minutes|seconds|characters)"
    r"|[A-Z]{1,4}-\d{1,4}|[\d.:+–%-]{1,5}|\d+-\d+-\d+|v?\d+(?:\.\d+)+(?:-[\w.]+)?"
    r"|[\w.+-]+@[\w-]+(?:\.[a-z]{2,})+|[\w.-]+(?:/[a-z][a-z_.-]*\d?)+"
)
_RULE_WORD = re.compile(r"(?:ed|ble|ive|[ao]ry)\Z")
# Of the words in "-en", only participles such as "hidden" and "stolen" describe a password.
_ADJECTIVE = re.compile(
    r"(?:ed|ing|ble|al|ive|[ao]ry|[ae]nt|ic|ous|less|ful|ate|ly|wn|ure|que|case"
    r"|(?:[ao]k|idd|ott|ritt|[io]v|o[lsz]|se)en)\Z"
)


def words_of(name: str) -> list[str]:
    """The words of a phrase or an identifier, in lower case."""
    return [word.lower() for word in _WORD.findall(name)]


@from_rules
def _names() -> dict[str, Label]:
    """The names of secrets by their letters alone, so that "api key" is also `apikey`."""
    lists: dict[str, Label] = {"key_hints": "maybe", "secret_names": "key", "password_hints": "password"}
    named = {"".join(words_of(name)): kind for key, kind in lists.items() for name in listed("wording", key)}
    return named | {"pin": "pin", "pincode": "pin", "pinnumber": "pin", "pass": "maybe"}


@from_rules
def name_pattern() -> re.Pattern[str]:
    """Finds where a label may end, in text that `fold` has prepared."""
    spelled = {name for key in ("key_hints", "secret_names", "password_hints") for name in listed("wording", key)}
    names = either({*spelled, *_names(), "pin code", "pin number"}).replace(r"\ ", "[ _-]")
    suffix = either(listed("wording", "secret_suffixes"))
    return re.compile(rf"{names}(?:[_.-]?(?:{suffix}|\d{{1,2}})){{0,2}}(?![a-z\d])")


def label_of(name: str) -> Label | None:
    """What kind of secret a name, a key or a column's title labels."""
    words = words_of(re.sub(r"(?i)(?<=\S) (?:\(.*|(?:for|of) .*)", "", name))
    while words[1:] and (words[-1].isdigit() or words[-1] in listed("wording", "secret_suffixes")):
        words.pop()
    if not words:
        return None
    size = next((size for size in (3, 2, 1) if "".join(words[-size:]) in _names()), 0)
    if not size:
        # `PGPASSWORD` and `authtoken` run their words together, and Chinese has no spaces.
        endings = (end for end, kind in _names().items() if kind != "maybe" and (len(end) > 4 or not end.isascii()))
        return next((_names()[end] for end in endings if words[-1].endswith(end)), None)
    kind = _names()["".join(words[-size:])]
    before = words[-size - 1] if len(words) > size else ""
    if kind != "password" and before in listed("wording", "public_kinds"):
        return "key" if kind == "key" and size > 1 else None
    if kind == "password" and before in listed("wording", "password_actions"):
        return "key"
    is_identifier = bool(re.search(r"(?:\w[_.-]|[a-z](?=P))(?i:pass)(?![a-z])", name))
    return "password" if words[-1] == "pass" and is_identifier else kind


def rules_of(settings: Settings) -> list[Path | Mapping[str, Any]]:
    """The settings' rules, or else the process's, and their harmless values as one more addition."""
    harmless = {"wording": {"harmless_values": settings.harmless}} if settings.harmless else {}
    return [settings.rules or additions_in_force(), harmless]


def is_harmless(value: str) -> bool:
    """Whether a person has said so. A mark at its end may belong to it or to the sentence."""
    return any(value.rstrip(".!?") == one.rstrip(".!?") for one in rules("wording")["harmless_values"])


def is_blanked(value: str) -> bool:
    """Whether it is masked or crossed out already, or asks to be filled in."""
    has_cue = not listed("wording", "stand_in_parts").isdisjoint(words_of(value))
    return len(value) < 2 or bool(_BLANKED.search(value)) or (has_cue and not re.search(r"\d", value))


def stands_in(value: str) -> bool:
    """Whether it is a placeholder, or says where the secret is kept."""
    return is_blanked(value) or value.lower() in listed("wording", "stand_in_values") or bool(_POINTER.fullmatch(value))


def names_secret(value: str) -> bool:
    """Whether it is itself a secret's name, as `DB_PASSWORD` and `request.headers.token` are."""
    is_name = re.fullmatch(r"[A-Za-z_][A-Za-z_.:/-]*", value) and len(words := words_of(value)) > 1
    return bool(is_name) and any(word in _names() for word in words)


def _is_method(value: str) -> bool:
    """Whether it names a method, as "Argon2id" and "AES-256-GCM" do. "Shadow2024" only begins like one."""
    methods = set(words_of(" ".join(listed("wording", "secret_methods"))))
    words = [word for word in words_of(value.lower()) if not word.isdigit()]
    return bool(words) and words[0] in methods and set(words) <= {*methods, "id", "i", "v"}


def describes(value: str) -> bool:
    """Whether it tells of the secret, as a method, a length or a variable does."""
    is_phrase = value.islower() and len(value) < 16 and re.search("-(?:for|to|of|per|in|by|at)-", value)
    is_quality = re.search(r"-[a-z]{3,}(?:ed|ble|ant)\Z", value) and value.count("-") <= 2
    is_figure = _FIGURE.fullmatch(value)
    return stands_in(value) or names_secret(value) or _is_method(value) or bool(is_phrase or is_quality or is_figure)


def is_mixed(value: str) -> bool:
    """Whether it has letters with digits or signs, which no word has."""
    return " " not in value and bool(re.search(r"[^\W\d_]", value) and re.search(r"\d|[!@#$%^*&]\w|\w[@#$%^]", value))


def is_made_up(value: str) -> bool:
    """Whether it has a sign, a year or several digits, unlike a product's name such as "Auth0"."""
    is_marked = re.search(
        r"[!@#$%^&]|123|^[A-Za-z][a-z]+\d{4}|(?:[a-zA-Z]\d.*){3}|[a-z]\d+[a-z]{3}|[a-z]-\w+-\d", value
    )
    return is_mixed(value) and bool(is_marked and re.search("[a-z]", value))


def is_random(value: str) -> bool:
    """Whether it is long, and changes between digits, capitals and small letters as no name does."""
    changes = len(re.findall(r"\d[A-Za-z]|[a-z][A-Z](?![a-z]{3})", value))
    return len(value) >= 16 and " " not in value and changes >= 3


def may_be_given(value: str, is_alone: bool = False) -> bool:
    """Whether plain words after "password" may be one. "Hashed" and "too short" only tell of it.

    A word that `is_alone` in a field or a cell is taken for one more readily than the last word of a sentence.
    """
    words = re.split("[ -]", value.lower())
    if not listed("words", "function_words").isdisjoint(words) or (" " in value and any(map(str.isdigit, words))):
        return False
    if is_alone and " " not in value:
        return len(value) >= 5 and not _RULE_WORD.search(words[-1])
    return len(value) >= 6 and not _ADJECTIVE.search(words[-1]) and (len(words) != 2 or value.istitle())
