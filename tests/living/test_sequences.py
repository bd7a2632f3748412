"""Random sequences of hand edits and revised requests, against a plain account of what each side has said."""

import random
import re
from dataclasses import dataclass

import pytest

from specbound import update
from specbound.files.results import read_previous
from tests.living.conftest import snapshot

SUBJECTS = [
    "Members can borrow up to {} ladders",
    "Librarians can print up to {} barcode labels",
    "Guests can bookmark up to {} recipes",
    "Drivers can scan up to {} parcels",
    "Teachers can archive up to {} quizzes",
    "Auditors can download up to {} invoices",
    "Nurses can swap up to {} shifts",
    "Gardeners can order up to {} seedlings",
    "Pilots can rehearse up to {} landings",
    "Editors can translate up to {} chapters",
    "Singers can upload up to {} melodies",
    "Tenants can report up to {} leaks",
    "Referees can postpone up to {} matches",
    "Chemists can weigh up to {} samples",
]
HEADINGS = {"functional": "Functional requirements", "constraint": "Constraints", "non_goal": "Non-goals"}


@dataclass
class Topic:
    """`asked` is the request's figure and `merged` what it was at the last update. The rest is the person's."""

    words: str
    asked: int | None = None
    merged: int | None = None
    figure: int | None = None
    priority: str | None = None
    kind: str | None = None
    deleted: bool = False
    id: str | None = None

    @property
    def text(self):
        figure = self.figure or self.asked
        return None if self.deleted or not figure else f"{self.words.format(figure)}."

    @property
    def clashes(self):
        if self.asked == self.merged or not self.merged:
            return False
        return (
            bool(self.figure or self.priority or self.kind) and not self.deleted
            if not self.asked
            else bool(self.figure or self.deleted)
        )


def filed(text, kind, entry):
    heading = f"## {HEADINGS[kind]}\n\n"
    return (text if heading in text else f"{text}\n{heading}").replace(heading, heading + entry)


def edit(path, topic, chance, figure):
    text = path.read_text()
    if not topic.id:
        topic.figure = figure
        return path.write_text(filed(text, "functional", f"- {topic.text}\n"))
    entry = re.search(rf"(?m)^- \*\*{topic.id}\*\* .*\n(?:  - .*\n)*", text)[0]
    match chance.choice(["reword", "delete", "reprioritise", "refile"]):
        case "reword":
            topic.figure = figure
            text = text.replace(entry, re.sub(r"up to \d+", f"up to {figure}", entry, count=1))
        case "delete":
            topic.deleted, text = True, text.replace(entry, "")
        case "reprioritise":
            topic.priority = chance.choice(["low", "high"])
            text = text.replace(entry, re.sub(r"\*\* (?:\(\w+\) )?", f"** ({topic.priority}) ", entry, count=1))
        case "refile":
            topic.kind = chance.choice(["constraint", "non_goal"])
            text = filed(text.replace(entry, ""), topic.kind, entry)
    return path.write_text(text)


@pytest.mark.parametrize("seed", range(12))
def test_no_edit_is_lost_and_no_id_moves(seed, cli, tmp_path):
    chance, folder, figures = random.Random(seed), tmp_path / "out", iter(range(100, 999))
    unused = [Topic(words) for words in chance.sample(SUBJECTS, len(SUBJECTS))]
    topics, owners, numbers = [unused.pop() for _ in range(6)], {}, {}
    for topic in topics:
        topic.asked = next(figures)

    def request():
        return "# Town services\n\n" + "".join(f"- {one.words.format(one.asked)}.\n" for one in topics if one.asked)

    def check():
        saved = read_previous(folder / "result.json")
        items = {item.text: item for item in saved.items}
        assert sorted(items) == sorted(topic.text for topic in topics if topic.text)
        for topic in topics:
            topic.merged = topic.asked
            if item := items.get(topic.text):
                assert (item.priority, item.kind) == (topic.priority or "medium", topic.kind or item.kind)
                assert item.by_hand == bool(topic.figure or topic.priority or topic.kind)
                assert (topic.id or item.id, owners.setdefault(item.id, topic.words)) == (item.id, topic.words)
                topic.id = item.id
        assert saved.citations.items() >= numbers.items()
        assert len(set(saved.citations.values())) == len(saved.citations)
        numbers.update(saved.citations)

    cli("finalize", "-", "--model", "none", "--no-trace", "--out", folder, stdin=request())
    check()
    for _ in range(6):
        shown = [topic for topic in topics if topic.text]
        if unused and chance.random() < 0.5:
            topics.append(unused.pop())
            edit(folder / "requirements.md", topics[-1], chance, next(figures))
        for topic in chance.sample(shown, chance.randint(0, 2) * (len(shown) > 3)):
            edit(folder / "requirements.md", topic, chance, next(figures))
        asked = [topic for topic in topics if topic.asked]
        for topic in chance.sample(asked, chance.randint(0, 2)):
            topic.asked = next(figures) if len(asked) < 5 or chance.random() < 0.7 else None
        if unused and chance.random() < 0.5:
            topics.append(Topic(unused.pop().words, asked=next(figures)))
        chance.shuffle(topics)

        before, updated = snapshot(folder), update(folder, request(), model="none")
        clashing = [topic for topic in topics if topic.clashes]
        assert sorted(clash.id for clash in updated.clashes) == sorted(topic.id for topic in clashing)
        if clashing:
            assert snapshot(folder) == before
            prefer = chance.choice(["edit", "request"])
            assert update(folder, request(), prefer=prefer, model="none").applied
            for topic in clashing:
                if prefer == "edit":
                    topic.figure = topic.figure or (None if topic.asked else topic.merged)
                    continue
                if topic.deleted or not topic.asked:
                    topic.priority = topic.kind = None
                topic.figure, topic.deleted = None, False
        check()
        settled = snapshot(folder)
        assert update(folder, request(), model="none").files == update(folder, model="none").files == []
        assert snapshot(folder) == settled
