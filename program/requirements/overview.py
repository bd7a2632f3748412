"""The title, summary and stakeholders: a model's where the text bears them out, and otherwise by rule."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import chain

import dspy

from specbound.metrics.fidelity import title_faults
from specbound.metrics.text.novelty import key_stems, new_figures, new_names
from specbound.metrics.text.sentences import sentence_spans
from specbound.metrics.text.words import content_stems, stem
from specbound.program.context import has_model, profile, stage
from specbound.program.predictor import BoundPredict
from specbound.program.reading.findings import shortened
from specbound.program.reading.passages import Passage
from specbound.program.reading.structure import is_named_section, section_name
from specbound.program.reading.vocabulary import HAS_MODAL, either, grammar, is_role, role_in
from specbound.program.requirements.request import Request, extracts
from specbound.program.requirements.rule_items import product_named
from specbound.program.requirements.small_jobs import replies_to
from specbound.signatures.prompts.requirements import Summarize
from specbound.signatures.requirements import Extraction, Item

# A word that ends its phrase, after a determiner or as a plural. In "a ride lasts", the last word is a verb.
_NOUN = re.compile(
    r"\b(?:an?|each|every) ([a-z]+) [a-z]+s\b|\b(?:(?:an?|the|their|each|every) (?:[a-z]+ )??([a-z]+)"
    rf"|(?<!\d )([a-z]{{3,}}s))(?= {either(grammar('dangling'))}\b|[.,;:]|$)"
)
_OF_PURPOSE = re.compile(r"(?i)(?:purpose|introduction|overview|summary|why|goals?|(?:product |project )?scope)\b")
_MOST_STAKEHOLDERS = 10
_LONGEST_SUMMARY = 800


class Summarizer(dspy.Module):
    """Returns `title` and `summary`. Each is empty unless the requirements bear it out."""

    def __init__(self, summarize: dspy.Module | None = None) -> None:
        super().__init__()
        self.summarize = summarize or BoundPredict(Summarize)

    def forward(self, requirements: list[str]) -> dspy.Prediction:
        if not has_model():
            return dspy.Prediction(title="", summary="")
        reply, source = self.summarize(requirements=requirements, config={"max_tokens": 110}), " ".join(requirements)
        title = " ".join(reply.title.split()).rstrip(".")
        return dspy.Prediction(
            title="" if title_faults(title, source) else title, summary=checked_summary(reply.summary, source)
        )


def with_summary(extraction: Extraction, request: Request, calls: int, summarizer: dspy.Module) -> Extraction:
    """Have `summarizer` sum up what none of the `calls` of extraction saw whole, or what has outdated its summary."""
    texts = [shortened(item.text, 200) for item in extraction.items if item.kind == "functional"]
    last = request.previous.extraction if request.previous and request.earlier.read else None
    is_due = bool(last.summary) if last else calls > 1 or (not calls and not extracts())
    if extraction.summary or extraction.has_errors or not is_due or len(texts) < 2:
        return extraction
    step = 1 + sum(map(len, texts)) // (profile().chunk_chars // 3)
    with stage("title"):
        [reply], _ = replies_to([partial(summarizer, requirements=texts[::step])])
    if not reply:
        return extraction
    # The summarizer sees no heading, so its title must not displace the author's.
    title = extraction.title or ("" if own_title(request.passages) else reply.title)
    return extraction.model_copy(update={"title": title, "summary": reply.summary})


def checked_summary(summary: str, source: str) -> str:
    """Its first three sentences, unless they bring a figure, a name or a subject of their own."""
    summary = " ".join(summary.split())
    summary = summary[: max((end for _, end in sentence_spans(summary)[:3]), default=0)]
    words = key_stems(summary)
    is_on_subject = len(words & content_stems(source)) > max(1, len(words) / 3)
    is_true = is_on_subject and not new_figures(summary, source) and not new_names(summary, source)
    return summary if is_true and len(summary) < _LONGEST_SUMMARY else ""


def chunks(passages: list[Passage]) -> list[list[Passage]]:
    """Runs of as many characters as the model reads at once, cut at a heading when one falls near the end."""
    made: list[list[Passage]] = [[]]
    size, used = profile().chunk_chars, 0
    for passage in passages:
        new_section = bool(made[-1]) and passage.statement.heading != made[-1][-1].statement.heading
        if made[-1] and used + len(passage.text) > (size * 0.75 if new_section else size):
            made.append([])
            used = 0
        made[-1].append(passage)
        used += len(passage.text)
    return made if passages else []


def own_title(passages: list[Passage]) -> str:
    """The subject line, the first heading or the product that is asked for, if the author gave any."""
    for passage in passages[:8]:
        if subject := re.match(r"(?i)subject: (?:(?:re|fwd?): )*(.+)", passage.text):
            return subject[1]
    first = next((one for one in passages if one.role != "aside"), None)
    if first and first.role == "heading" and not is_named_section(first.text) and "?" not in first.text:
        return first.text.removeprefix("Feature Specification: ")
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
    words = (re.sub(r"\(.*?\)", "", title[:300]).strip() or _title_by_subject(items)).split()[:8]
    while len(words) > 1 and words[-1].lower() in grammar("dangling"):
        words.pop()
    text = " ".join(words)[:100].rstrip(" .,:;-") or "this request"
    text = f"{text} requirements" if len(words) == 2 else f"Requirements for {text}" if len(words) < 2 else text
    return text[0].upper() + text[1:] if text.split()[0].islower() else text


def _title_by_subject(items: list[Item]) -> str:
    subjects = _subjects(items)[:2]
    return f"Requirements for {' and '.join(subjects)}" if subjects else items[0].text if items else "No request found"


def _subjects(items: list[Item]) -> list[str]:
    """The things that several items speak of, the most often named first."""
    texts = [item.text.lower() for item in items if item.kind != "non_goal"]
    counts = Counter(word for text in texts for word in dict.fromkeys(filter(None, chain(*_NOUN.findall(text)))))
    roots, typed = Counter[str](), dict[str, str]()
    for word, count in counts.most_common():
        if _names_a_thing(word):
            roots[stem(word)] += count
            typed.setdefault(stem(word), word)
    return [typed[root] for root, count in roots.most_common(4) if count > 1]


@lru_cache(maxsize=20_000)
def _names_a_thing(word: str) -> bool:
    is_action = (
        word.removesuffix("s") in grammar("verbs") or word.endswith(("ed", "ly")) or word in grammar("particles")
    )
    return len(word) > 2 and bool(key_stems(word)) and not is_role(word) and not is_action


def summary_of(items: list[Item], passages: Sequence[Passage] = ()) -> str:
    """The author's own goal, if they state one, and then what the items are mostly about, and for whom."""
    if not items:
        return "The text holds no request."
    purposes = (one.text for one in passages if _states_purpose(one))
    goal = next(chain((item.text for item in items[:12] if product_named(item.text)), purposes), "")
    subjects, roles = _subjects(items), stakeholders_of(items)[:3]
    opening = shortened(goal or items[0].text, 300).rstrip(":;,.") + ". " if goal or not subjects else ""
    whom = f", for the roles {_listed(roles)}" if roles[1:] else f", for the role {roles[0]}" if roles else ""
    return (opening + f"The requirements are mostly about {_listed(subjects)}{whom}." * bool(subjects)).strip()


def _states_purpose(passage: Passage) -> bool:
    is_prose = passage.role == "content" and not (passage.withdrawn or passage.listed) and passage.text.endswith(".")
    return is_prose and bool(_OF_PURPOSE.match(section_name(passage.statement.heading)))


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def stakeholders_of(items: list[Item]) -> list[str]:
    """The roles that the items name, the most often named first."""
    words = re.findall(r"[a-z]+", " ".join(item.text for item in items if item.kind != "non_goal").lower())
    roles = Counter(filter(None, map(role_in, words)))
    return [role for role, _ in roles.most_common(_MOST_STAKEHOLDERS)]
