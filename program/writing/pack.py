"""The context pack: the goal and the locked terms that go into every writing call."""

from textwrap import shorten

from specbound.signatures.contract import Contract

# About 250 tokens.
AIMED_CHARACTERS = 1000
_SHORTEST_GOAL = 200


def context_pack(goal: str, contract: Contract, *, brief: bool = False) -> str:
    """Only the goal and the style rules are shortened to meet the aim. A lock is never cut.

    A `brief` pack is for a small model. It leaves out the headings, which code sees to, and all that is to be
    avoided or left open, since such a model writes whatever it is shown.
    """
    glossary = [f"{term}: {meaning}" if meaning else term for term, meaning in contract.glossary.items()]
    locks = {
        "Locked": contract.locked_decisions,
        "Glossary": glossary,
        "Use only these labels" if contract.strict_lexicon else "Preferred terms": contract.allowed_terms,
    }
    if not brief:
        files = [f"exactly {contract.file_count} files"] if contract.file_count is not None else []
        locks |= {
            "Never write": contract.forbidden_terms,
            "Leave open": contract.open_questions,
            "Excluded, so never build": contract.non_goals,
            "Forbidden content": contract.forbidden_content,
            "Output": [contract.response_format or "markdown", *files],
            "Sections": contract.required_sections,
            "Domain terms": contract.domain_terms,
        }
    lines = [f"{label}: {_listed(entries)}" for label, entries in locks.items() if entries]
    room = AIMED_CHARACTERS - sum(map(len, lines))
    style = _listed(contract.style_rules)
    goal = _shortened(goal, max(room - len(style), room // 2, _SHORTEST_GOAL))
    if style:
        lines.append(f"Style: {_shortened(style, max(room - len(goal), _SHORTEST_GOAL))}")
    return "\n".join([f"Goal: {goal}", *lines])


def _listed(entries: list[str]) -> str:
    return "; ".join(" ".join(entry.split()).rstrip(".") for entry in entries)


def _shortened(text: str, width: int) -> str:
    # Text with no spaces, such as Chinese, has no word to stop at.
    return shorten(text, width, placeholder=" …").strip(" …") or text[:width]
