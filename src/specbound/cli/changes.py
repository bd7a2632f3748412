"""What changed, for a terminal and for a pull request."""

from rich.text import Text

from specbound.cli.terminal import plain
from specbound.files.requirements_md import markdown_text
from specbound.report.phrases import change_counts, change_notes
from specbound.signatures.changes import Clash, Diff


def changes_text(changes: Diff) -> Text:
    lines = []
    for heading, group in changes.groups().items():
        for change in group:
            notes = plain("; ".join(change_notes(change)), "yellow")
            lines.append(Text(" ").join([plain(heading, "dim"), plain(change.id, "bold"), notes]))
            if change.before == change.after:
                lines.append(Text("    ") + plain(change.after))
            else:
                sides = [("-", change.before, "red"), ("+", change.after, "green")]
                lines += [Text("  ") + plain(f"{sign} {words}", colour) for sign, words, colour in sides if words]
    lines += [Text()] if changes.stale else []
    lines += [
        Text(" ").join(
            [plain(f"Stale {one.kind}", "dim"), plain(one.name, "bold"), plain(f"({', '.join(one.requirements)})")]
        )
        for one in changes.stale
    ]
    for line in lines:
        line.rstrip()
    return Text("\n").join([*lines, *([Text()] if lines else []), plain(change_counts(changes).capitalize())])


def changes_markdown(changes: Diff) -> str:
    rows = [
        [change.id, heading.lower(), change.before or "", change.after or "", "; ".join(change_notes(change))]
        for heading, group in changes.groups().items()
        for change in group
    ]
    table = [f"| {' | '.join(map(markdown_text, row))} |" for row in rows]
    stale = [
        f"- {markdown_text(f'{one.kind.capitalize()} {one.name}: ' + ', '.join(one.requirements))}"
        for one in changes.stale
    ]
    blocks = [f"### Requirements: {change_counts(changes)}"]
    blocks += (
        ["\n".join(["| Item | Change | Before | After | Notes |", "|---|---|---|---|---|", *table])] if table else []
    )
    blocks += ["### Now stale", "\n".join(stale)] if stale else []
    return "\n\n".join(blocks)


def clash_text(clash: Clash) -> Text:
    versions = {"was": clash.before, "your edit": clash.edit, "the request": clash.request}
    lines = [Text(f"  {name:<12}", "dim") + plain(words or "(deleted)") for name, words in versions.items()]
    return Text("\n").join([plain(f"{clash.id} is changed by both your edit and the request", "bold red"), *lines])
