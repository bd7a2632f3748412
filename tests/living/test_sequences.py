"""Random sequences of hand edits and revised requests, against a plain account of what each side has said."""

import random
import re
import textwrap
from dataclasses import dataclass, field

import pytest

from specbound import SpecboundError, update
from specbound.files.saved_folder import SavedResult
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
HEADINGS = {
    "functional": "Functional requirements",
    "constraint": "Constraints",
    "dependency": "Dependencies",
    "non_goal": "Non-goals",
}
EDITS = ["reword", "delete", "reprioritise", "refile", "tick", "stress", "respell", "note"]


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
    ticked: bool = False
    notes: dict = field(default_factory=dict)

    @property
    def text(self):
        figure = self.figure or self.asked
        return None if self.deleted or not figure else f"{self.words.format(figure)}."

    @property
    def clashes(self):
        if self.asked == self.merged or not self.merged:
            return False
        return (
            bool(self.figure or self.priority or self.kind or self.notes) and not self.deleted
            if not self.asked
            else bool(self.figure or self.deleted or self.notes)
        )


def filed(text, kind, entry):
    heading = f"## {HEADINGS[kind]}\n\n"
    return (text if heading in text else f"{text}\n{heading}").replace(heading, heading + entry)


def entry_of(text, id_):
    return re.search(rf"(?m)^- (?:\[x\] )?[*_`]*{id_}(?!\d).*\n(?:  - .*\n)*", text)[0]


def formatted(text, chance):
    """As a Markdown formatter leaves it: other bullets, indents, emphasis and headings, and wrapped lines."""
    bullet, width, gap = chance.choice(["* ", "+ ", "-   ", "1. "]), chance.choice([30, 50, 200]), chance.choice("01")
    text = text.replace("**", chance.choice(["**", "__"]))
    lines = []
    for line in text.splitlines():
        if item := re.match(r"( *)- (.*)", line):
            margin = " " * len(bullet) * bool(item[1])
            wrapped = textwrap.wrap(item[2], width, break_on_hyphens=False)
            lines += [margin + bullet + f"\n{margin}{' ' * len(bullet)}".join(wrapped) + "\n" * int(gap)]
        elif (heading := re.match(r"(##?) (.*)", line)) and width == 30:
            lines += [heading[2], ("=" if heading[1] == "#" else "-") * len(heading[2])]
        else:
            lines += [line] if line.startswith("<!--") else textwrap.wrap(line, width) or [""]
    return chance.choice(["\n", "\r\n"]).join(lines)


def edit(path, topic, chance, figure):
    text = path.read_text()
    if not topic.id:
        topic.figure = figure
        return path.write_text(filed(text, "functional", f"- {topic.text}\n"))
    entry = entry_of(text, topic.id)
    match chance.choice(EDITS):
        case "tick":
            topic.ticked, text = True, text.replace(entry, re.sub(r"^- (?:\[x\] )?", "- [x] ", entry))
        case "stress":
            text = text.replace(entry, entry.replace(" can ", " {0}can{0} ".format(chance.choice(["*", "**", "_"])), 1))
        case "respell":
            marked = "{0}{1}{0}".format(chance.choice(["", "*", "`"]), topic.id)
            text = text.replace(entry, re.sub(rf"[*_`]*{topic.id}[*_`]*", marked, entry, count=1))
        case "note" if len(topic.notes) < 2:
            name = chance.choice(sorted({"Why", "Accepted when"} - topic.notes.keys()))
            topic.notes[name] = f"the mayor saw case x{figure}"
            text = text.replace(entry, f"{entry}  - {name}: {topic.notes[name]}\n")
        case "reword":
            topic.figure = figure
            text = text.replace(entry, re.sub(r"up to \d+", f"up to {figure}", entry, count=1))
        case "delete":
            topic.deleted, text = True, text.replace(entry, "")
        case "reprioritise":
            topic.priority = chance.choice(["low", "high"])
            text = text.replace(
                entry, re.sub(r"(-\d+[*_`]*) (?:\(\w+\) )?", rf"\1 ({topic.priority}) ", entry, count=1)
            )
        case "refile":
            topic.kind = chance.choice(["constraint", "dependency", "non_goal"])
            text = filed(text.replace(entry, ""), topic.kind, entry)
    return path.write_text(text)


@pytest.mark.parametrize("seed", range(12))
def test_no_edit_is_lost_and_no_id_moves(seed, cli, tmp_path):
    chance, folder, figures = random.Random(seed), tmp_path / "out", iter(range(100, 999))
    unused = [Topic(words) for words in chance.sample(SUBJECTS, len(SUBJECTS))]
    topics, owners, numbers = [unused.pop() for _ in range(6)], {}, {}
    for topic in topics:
        topic.asked = next(figures)

    page = folder / "requirements.md"

    def request():
        return "# Town services\n\n" + "".join(f"- {one.words.format(one.asked)}.\n" for one in topics if one.asked)

    def check():
        saved = SavedResult(folder / "result.json").finalized
        items = {item.text: item for item in saved.items}
        assert sorted(items) == sorted(topic.text for topic in topics if topic.text)
        for topic in topics:
            topic.merged = topic.asked
            if item := items.get(topic.text):
                assert (item.priority, item.kind) == (topic.priority or "medium", topic.kind or item.kind)
                assert item.by_hand == bool(topic.figure or topic.priority or topic.kind or topic.notes)
                notes = {"Why": item.rationale, "Accepted when": "".join(item.criteria)}
                assert {name: note for name, note in notes.items() if note} == topic.notes
                assert ("[x]" in entry_of(page.read_text(), item.id)) == topic.ticked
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
        for topic in chance.sample(shown, chance.randint(0, 4) * (len(shown) > 3)):
            edit(page, topic, chance, next(figures))
        typed = page.read_text()
        if named := [topic for topic in shown if topic.text]:
            entry, note = entry_of(typed, chance.choice(named).id), chance.choice(["Target:", "Source:", "Note:", ""])
            page.write_text(typed.replace(entry, f"{entry}  - {note} ask the mayor\n"))
            with pytest.raises(
                SpecboundError, match=f"line {typed[: typed.index(entry) + len(entry)].count(chr(10)) + 1} "
            ):
                update(folder, model="none")
        page.write_bytes((formatted(typed, chance) if chance.random() < 0.5 else typed).encode())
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
                    topic.ticked = False
                topic.figure, topic.deleted, topic.notes = None, False, {}
        elif not updated.files:
            page.write_text(typed)
        check()
        settled = snapshot(folder)
        assert update(folder, request(), model="none").files == update(folder, model="none").files == []
        assert snapshot(folder) == settled
