"""The captions of a meeting (WebVTT, SubRip), as one paragraph for each turn."""

import html
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from specbound.files.readers.parts import Part, TextPart
from specbound.files.text import decode

_CUE = re.compile(r"(?m)^.*\d --> \d.*\n((?:.*\S.*\n?)*)")
_SPEAKER = re.compile(r"<v(?:\.\S+)? ([^>]+)>|(?:>> ?|- )?([A-Z][\w.'’-]*(?:,? [A-Z\d(][\w.'’)-]*){0,3}): ")


def read(data: bytes, path: Path) -> Iterator[Part]:
    lines: list[tuple[str, str]] = []
    speaker = ""
    for cue in _CUE.findall("\n".join(decode(data, path).splitlines())):
        for line in cue.splitlines():
            if named := _SPEAKER.match(line):
                speaker, line = named[1] or named[2], line[named.end() :]
            words = html.unescape(re.sub(r"</?[a-z][^<>]*>|<\d[\d:.]+>", "", line)).strip()
            # Automatic captions roll: each cue repeats the last line of the one before.
            if words and lines[-1:] != [(speaker, words)]:
                lines.append((speaker, words))
    for speaker, turn in groupby(lines, key=lambda line: line[0]):
        yield TextPart("paragraph", " ".join(words for _, words in turn), speaker=speaker)
