"""Finds keys and passwords that are written out: by their shape, their place, or their label."""

import re
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from specbound.metrics.text import secret_values as values
from specbound.metrics.text.secret_labels import labelled
from specbound.metrics.text.spans import Span, replaced_with_origins

_Found: TypeAlias = tuple[Span, str]

# Emphasis, escapes and padding, which can stand between a name and its value.
_MARKUP = re.compile(
    r"\*+|(?<!~)~~(?!~)|(?<![\w\\-])__?(?=[^\W_])|(?<=[^\W_]|:)__?(?![\w-])|\\(?=[^\w\s]|_)|(?<=[ \t]) +"
    r"|</?(?:b|strong|i|em|code)>|\\\r?\n[ \t]*"
)
_KEY = re.compile(
    r"(?:AKIA[A-Z\d]{16}|ASIA[A-Z\d]{16}|AIza[\w-]{30,}|gsk_[A-Za-z\d]{30,}|xai-[A-Za-z\d]{30,}"
    r"|sk-(?=[\w-]{0,200}[\dA-Z])[\w-]{16,}|sk_(?:live|test)_\w{10,}|rk_live_\w{10,}|gh[pousr]_\w{20,}"
    r"|github_pat_\w{20,}|glpat-[\w-]{16,}|xox[abeprs]-[\w-]{10,}|hf_[A-Za-z\d]{30,}|npm_[A-Za-z\d]{30,}"
    r"|pypi-[\w-]{50,}|whsec_\w{16,}|GOCSPX-[\w-]{20,}|SG\.[\w-]{16,64}+\.[\w-]{16,}"
    r"|(?:dop_v1_|shp(?:at|ss|ca)_|dapi|key-)[\da-f]{32,}|(?:glsa_|lin_api_|ntn_|hvs\.|ya29\.|ATATT|dckr_pat_)[\w=-]{24,}"
    r"|eyJ(?<![\w-]eyJ)[\w-]{8,}+\.[\w-]{8,}+\.[\w-]{8,}|hooks\.slack\.com/services/T\w++/B\w++/\w{16,}"
    r"|discord(?:app)?\.com/api/webhooks/\d++/[\w-]{30,})"
)
# The body is taken with or without its closing line, also where it is indented, quoted or in a JSON string.
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?:(?!-----).){0,12000}+-----END [A-Z ]{0,40}-----|(?:(?:[\s>]|\\[nr])*+[A-Za-z\d+/=]{16,}+)*+)",
    re.DOTALL,
)
# Where an address or a command takes a password.
_PLACES = [
    re.compile(r"://[^\s:/@]{0,100}:(?!\d+/)(\S{1,200}?)@(?=[\w\[][^\s@/]*(?:[\s/]|\Z))"),
    re.compile(r" (?:-u|--user) ['\"]?[\w.@-]{1,60}:([^\s'\"`]{1,200})"),
    re.compile(
        r"(?:(?:mysql|mariadb)\w*(?: [^\s|;]{1,100}){0,12}? -p|sshpass -p ?|redis-cli(?: [^\s|;]{1,100}){0,12}? -a "
        r"|(?:docker|az) login(?: [^\s|;]{1,100}){0,12}? -p )['\"]?([^\s'\"`]{4,200})"
    ),
    re.compile(r"(?i)identified (?:with \w+ )?by ['\"]([^'\"\n]{1,200})['\"]"),
]
# Some services join a token's parts with a sign, as in `12|abc` and `00D!abc`.
_IN_HEADER = re.compile(
    r"(?:[Bb]earer|: Basic|(?i:authorization)[\"']?: [\"']?[A-Za-z-]{2,12}) ((?:[\w.~+/=-]|\b[!|:%@#$]\b){8,2000})"
)
_SIGNED = re.compile(r"(?i)[?&;](?:sig|(?:x-\w+-)?signature|hmac)=((?:[\w%+/=~-]|\b[!.:@$]\b){6,2000})")
_IN_ADDRESS = re.compile(r"://([a-z\d]{20,200})@|[?&]code=([\w%+/=-]{30,2000})")
_AFTER_USER = re.compile(
    r"(?:(?i:credentials|creds|login)(?: for [\w -]{1,30})?(?::| is| are)|(?i:(?:log|sign) ?in (?:with|as|using))) "
    r"`?(?:[a-z][\w.@-]{0,60}|Admin\w*)`? ?[/:] ?`?([^\s,;`]{5,200}[^\s,;`.)])"
)


def outermost(found: Iterable[_Found]) -> list[_Found]:
    """The finds in order, without those inside another."""
    kept: list[_Found] = []
    for span, kind in sorted(found, key=lambda entry: (entry[0][0], -entry[0][1])):
        if not kept or span[0] >= kept[-1][0][1]:
            kept.append((span, kind))
    return kept


def find_secrets(text: str, *, or_likely: bool = False) -> list[_Found]:
    """The span and kind of each secret that is sure enough to fail a document, `or_likely` enough to be masked.

    The text is read with and without its markup, which can hide a secret or be part of one.
    """
    text = re.sub(r"\r(?!\n)", "\n", text)
    found = list(_written_out(text, or_likely))
    bare, origin = replaced_with_origins(text, [(markup.span(), "") for markup in _MARKUP.finditer(text)])
    if (bare := bare.replace("\u00a0", " ")) != text:
        found += [((origin[start], origin[end - 1] + 1), kind) for (start, end), kind in _written_out(bare, or_likely)]
    return [((start, end), kind) for (start, end), kind in outermost(found) if not values.is_harmless(text[start:end])]


def _written_out(text: str, or_likely: bool) -> Iterator[_Found]:
    yield from ((match.span(), "key") for match in _PRIVATE_KEY.finditer(text))
    for match in _KEY.finditer(text):
        if not text[match.start() - 1 : match.start()].isalnum() and not values.is_blanked(match[0]):
            yield match.span(), "key"
    for match in (match for pattern in _PLACES for match in pattern.finditer(text)):
        may_be_variable = "_" in match[1] and values.names_secret(match[1])
        if not values.stands_in(match[1]) and (or_likely or not may_be_variable):
            yield match.span(1), "password"
    for match in _IN_HEADER.finditer(text):
        token = match[1].rstrip(".")
        if not values.describes(token) and re.search(r"\d|=|[a-z][A-Z].*[a-z][A-Z]", token):
            yield (match.start(1), match.start(1) + len(token)), "token"
    for match in _SIGNED.finditer(text):
        if not values.is_blanked(match[1]) and not re.fullmatch("[A-Z_]+|[a-z_]+", match[1]):
            yield match.span(1), "token"
    for match in _AFTER_USER.finditer(text):
        if values.is_mixed(match[1]) and not values.describes(match[1]):
            yield match.span(1), "password"
    if or_likely:
        yield from ((match.span(match.lastindex or 0), "token") for match in _IN_ADDRESS.finditer(text))
    for found, is_certain in labelled(text):
        if is_certain or or_likely:
            yield (found.start, found.end), "password" if found.label == "password" else "key"
