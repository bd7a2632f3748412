"""The title, summary and stakeholders by rule. They use the author's words, so they can invent nothing."""

import re
from collections import Counter

from specbound.metrics.fidelity import key_stems
from specbound.metrics.text.words import WORD, stem
from specbound.program.requirements.baseline import product_named
from specbound.program.requirements.structure import section_name
from specbound.program.requirements.ledger import Item, Passage, shortened
from specbound.program.requirements.vocabulary import HAS_MODAL, grammar, is_role, is_verb, role_in

_MOST_STAKEHOLDERS = 10


def own_title(passages: list[Passage]) -> str:
    """The subject line, the first heading or the product that is asked for, if the author gave any."""
    for passage in passages[:8]:
        if subject := re.match(r"(?i)subject: (?:(?:re|fwd?): )*(.+)", passage.text):
            return subject[1]
    first = passages[0] if passages else None
    if (
        first
        and first.role == "heading"
        and section_name(first.text) not in grammar("headings") | grammar("front_matter")
    ):
        return first.text
    if (
        first
        and first.kind is None
        and section_name(first.text.partition(":")[0]) not in grammar("headings")
        and (named := re.match(r"([^:.!? ]{1,20} [^:.!?]{1,40}): \w", first.text))
        and not HAS_MODAL.search(named[1])
    ):
        return named[1]
    return next((name.partition(" ")[2] for one in passages[:12] if (name := product_named(one.text))), "")


def fitted_title(title: str, items: list[Item]) -> str:
    """From 3 to 8 words. With no title, it names what the items speak of most."""
    words = (re.sub(r"\(.*?\)", "", title[:300]).strip() or _main_subject(items)).split()[:8]
    while len(words) > 1 and words[-1].lower() in grammar("dangling"):
        words.pop()
    text = " ".join(words)[:100].rstrip(" .,:;-") or "this request"
    text = f"{text} requirements" if len(words) == 2 else f"Requirements for {text}" if len(words) < 2 else text
    return text[0].upper() + text[1:] if text.split()[0].islower() else text


def _main_subject(items: list[Item]) -> str:
    if not items:
        return "No request found"
    words = (word for item in items if item.kind != "non_goal" for word in WORD.findall(item.text))
    nouns = [word for word in words if key_stems(word) and not is_role(word.lower()) and not is_verb(word)]
    counts = Counter(stem(word) for word in nouns)
    typed = {stem(word): word for word in reversed(nouns)}
    common = [typed[root] for root, count in counts.most_common(2) if count > 1 and len(typed[root]) > 2]
    return f"Requirements for {' and '.join(common)}" if common else items[0].text


def summary_of(items: list[Item]) -> str:
    """The goal, if there is one, and the first things that it must do."""
    wanted = [item for item in items if item.kind == "functional"] or items
    opening = sorted(wanted[:12], key=lambda item: not product_named(item.text))[:3]
    sentences = [shortened(item.text, 240).rstrip(":;,") for item in opening]
    return " ".join(text if text.endswith((".", "?", "!", "。", "…")) else f"{text}." for text in sentences)


def stakeholders_of(items: list[Item]) -> list[str]:
    """The roles that the items name, the most often named first."""
    return stakeholders_in([item.text for item in items if item.kind != "non_goal"])


def stakeholders_in(texts: list[str]) -> list[str]:
    words = (word for text in texts for word in re.findall(r"[a-z]+", text.lower()))
    roles = Counter(filter(None, map(role_in, words)))
    return [role for role, _ in roles.most_common(_MOST_STAKEHOLDERS)]
