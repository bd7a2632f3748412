"""Chooses, within a size, the files of a repository that bear on a request, and the lines of each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import PurePosixPath
from typing import NamedTuple

from specbound.files.ranking import bm25_scores
from specbound.files.repository import Repository, is_code

_USUAL_FILES = 10
_PIECE_CHARACTERS = 1_200
_HEADING_CHARACTERS = len("(excerpt: lines 10000-10000)\n")
_SMALLEST_EXCERPT = 400
_PATH_WEIGHT = 0.5
# Prose matches a request more readily than code, and a test repeats the words of what it tests.
_SIDE_WEIGHT = 0.5
_TEST = re.compile(r"(?:\b|_)(?:[Tt]ests?|__tests__|testdata|fixtures)(?![a-z])|Tests?\b|[._]spec\.")
# These say what a system is built with, whatever the request.
_OVERVIEW = re.compile(
    r"(?i)readme(?:\.\w+)?|pyproject\.toml|requirements\.txt|package\.json|go\.mod|cargo\.toml|pom\.xml|gemfile"
    r"|build\.gradle(?:\.kts)?|composer\.json|[\w.]+\.csproj|(?:docker-)?compose\.ya?ml"
)
_PATH = re.compile(r"[\w./@-]+\.\w+")


class Excerpt(NamedTuple):
    """A part of a file, from line `first`, counted from 1."""

    first: int
    text: str


def rank_files(repository: Repository, request: str) -> dict[str, float]:
    """Each file's score, the best first."""
    names = list(repository.texts)
    by_text, by_path = bm25_scores(request, list(repository.texts.values())), bm25_scores(request, names)
    weighed = {
        name: (of_text + _PATH_WEIGHT * of_path) * _weight(name)
        for name, of_text, of_path in zip(names, by_text, by_path, strict=True)
    }
    return dict(sorted(weighed.items(), key=lambda pair: -pair[1]))


def _weight(name: str) -> float:
    return 1.0 if is_code(name) and not _TEST.search(name) else _SIDE_WEIGHT


def allot_characters(repository: Repository, ranks: Mapping[str, float], request: str, room: int) -> dict[str, int]:
    """How many characters to show of each file. Those that a person named come first, and then the overview."""
    sizes = {name: len(repository.texts[name]) for name in ranks}
    if sum(size + len(name) for name, size in sizes.items()) <= room:
        return sizes
    named = [name for name in dict.fromkeys([*repository.named, *_mentioned(request, ranks)]) if name in sizes]
    overview = [name for name in ranks if _OVERVIEW.fullmatch(name)][:3]
    # A file that stands out from the next best gets more of the room.
    weights = {name: score**2 for name, score in ranks.items() if score} or dict.fromkeys(ranks, 1.0)
    whole = sum(list(weights.values())[:_USUAL_FILES])
    due = {name: max(min(int(room * weight / whole), room // 3), _PIECE_CHARACTERS) for name, weight in weights.items()}
    wishes = [
        *((name, max(due.get(name, _PIECE_CHARACTERS), room // 2 // len(named))) for name in named),
        *((name, room // 25) for name in overview),
        *due.items(),
        # With few files, there is room left for more of each.
        *((name, room) for name in [*named, *ranks]),
    ]
    chosen: dict[str, int] = {}
    for name, most in wishes:
        spent = chosen[name] if name in chosen else -len(name)
        share = min(most, sizes[name], room + spent)
        if share > spent and share >= min(sizes[name], _SMALLEST_EXCERPT):
            chosen[name], room = share, room - share + spent
    return chosen


def _mentioned(request: str, ranks: Mapping[str, float]) -> Iterator[str]:
    """The files that the request names, by their path or its end. Of several with one name, the best."""
    for written in dict.fromkeys(_PATH.findall(request)):
        ending = "/" + written.removeprefix("./").lstrip("/")
        yield from [name for name in ranks if f"/{name}".endswith(ending)][:1]


def excerpt(text: str, request: str, room: int) -> list[Excerpt]:
    """The whole text if it fits. Otherwise the pieces nearest to the request, and of equals the first."""
    if len(text) <= room:
        return [Excerpt(1, text)]
    # A piece ends at a blank line once it is half full, so that a function or a paragraph tends to stay whole.
    size = min(_PIECE_CHARACTERS, room // 3)
    pieces = list(
        re.finditer(rf"(?s).{{{size // 2},{size}}}?\n\n+|.{{1,{size}}}(?:\n|\Z)|.{{1,{size}}} |.{{1,{size}}}", text)
    )
    scores = dict(zip(pieces, bm25_scores(request, [piece[0] for piece in pieces]), strict=True))
    chosen = set()
    for piece in sorted(pieces, key=lambda piece: -scores[piece]):
        if (needed := len(piece[0]) + _HEADING_CHARACTERS) <= room:
            chosen.add(piece)
            room -= needed
    runs = (list(run) for is_chosen, run in groupby(pieces, key=chosen.__contains__) if is_chosen)
    joined = [(run[0].start(), "".join(piece[0] for piece in run).removesuffix("\n")) for run in runs]
    return [Excerpt(text.count("\n", 0, start) + 1, words) for start, words in joined]


def shown(text: str, pieces: list[Excerpt]) -> str:
    if pieces[0].text == text:
        return text.rstrip()
    spans = ((first, first + words.count("\n"), words) for first, words in pieces)
    return "\n".join(f"(excerpt: lines {first}-{last})\n{words}" for first, last, words in spans)


def list_files(paths: list[str], ranks: Mapping[str, float], chosen: Mapping[str, int], room: int) -> str:
    """A line for each folder. If not all names fit: those chosen, then the top level, then the nearest to them."""
    near = {_folder(name) for name in chosen}

    def order(name: str) -> tuple[bool, bool, bool, float]:
        return name not in chosen, _folder(name) != "./", _folder(name) not in near, -ranks.get(name, 0)

    totals, listed = Counter(map(_folder, paths)), defaultdict[str, list[str]](list)
    for name in sorted(paths, key=order):
        folder = _folder(name)
        own = name.removeprefix(folder)
        room -= len(own) + 2 + (0 if folder in listed else len(f"{folder}: , and 999 more\n"))
        if room < len("Other folders hold 100,000 more."):
            break
        listed[folder].append(own)
    lines = []
    for folder, names in sorted(listed.items()):
        more = f", and {totals[folder] - len(names)} more" if totals[folder] > len(names) else ""
        lines.append(f"{folder}: {', '.join(sorted(names))}{more}")
    if others := sum(count for folder, count in totals.items() if folder not in listed):
        lines.append(f"Other folders hold {others:,} more.")
    return "\n".join(lines)


def _folder(name: str) -> str:
    return f"{PurePosixPath(name).parent}/"
