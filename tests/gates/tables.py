"""The tables in `cases/`, as arguments for `check`."""

import re
from dataclasses import dataclass
from pathlib import Path

import yaml

FOLDER = Path(__file__).parent / "cases"


@dataclass
class Case:
    code: str
    text: str
    given: dict
    is_flagged: bool
    at: str | None

    def __str__(self):
        return f"{self.code}-{'flags' if self.is_flagged else 'accepts'}-{self.text[:60]}"


def _read():
    for path in sorted(FOLDER.glob("*.yaml")):
        for group in yaml.safe_load(path.read_text(encoding="utf-8")):
            given = {key: group[key] for key in ("contract", "evidence", "request") if key in group}
            for verdict in ("flagged", "accepted"):
                for marked in group.get(verdict, []):
                    at = re.search("«(.*)»", marked, re.DOTALL)
                    yield Case(group["code"], re.sub("[«»]", "", marked), given, verdict == "flagged", at and at[1])


CASES = list(_read())
