"""The title and the summary: a model's where the text bears them out, and otherwise the author's words."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import groupby

import dspy

from specbound.metrics.meaning.encoder import encode
from specbound.metrics.text.comparison import new_figures, new_names
from specbound.metrics.text.sentences import sentence_spans
from specbound.metrics.text.words import WORD, content_stems
from specbound.program.context import has_model, model_decides, profile, stage
from specbound.program.predictor import BoundPredict
from specbound.program.reading.passages import Passage, shortened
from specbound.program.reading.structure import DANGLING, MODAL, is_named_section, name_of
from specbound.program.requirements.optional_calls import replies_to
from specbound.program.requirements.request import Request
from specbound.signatures.extraction import Extraction
from specbound.signatures.items import Item
from specbound.signatures.prompts.requirements import Summarize

_OF_PURPOSE = re.compile(r"(?i)(?:purpose|introduction|overview|summary|abstract)\b")
_A_PRODUCT = "app, tool, system or service"
_ANY_PRODUCT = 0.45  # With this likeness to that, a name such as "web app" tells nothing of the system.
_OPENING = 12  # Statements.
_LONGEST_NAME = 4  # Words.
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
        return dspy.Prediction(title=checked_title(reply.title, source), summary=checked_summary(reply.summary, source))


def with_summary(extraction: Extraction, request: Request, calls: int, summarizer: dspy.Module) -> Extraction:
    """Have `summarizer` sum up what none of the `calls` saw whole, what has no title, or what outdated its summary."""
    texts = [shortened(item.text, 200) for item in extraction.items if item.kind == "functional"]
    last = request.previous.extraction if request.previous and request.earlier.read else None
    is_untitled = not (calls or model_decides() or own_title(request.passages))
    is_due = bool(last.summary) and not calls if last else calls > 1 or is_untitled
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


def checked_title(title: str, source: str) -> str:
    title = " ".join(title.split()).rstrip(".")
    return title if content_stems(title) & content_stems(source) and not new_figures(title, source) else ""


def checked_summary(summary: str, source: str) -> str:
    """Its first three sentences, unless they bring a figure or a name of their own, or have no word of the source."""
    summary = " ".join(summary.split())
    summary = summary[: max((end for _, end in sentence_spans(summary)[:3]), default=0)]
    is_true = content_stems(summary) & content_stems(source) and not new_figures(summary, source)
    return summary if is_true and not new_names(summary, source) and len(summary) < _LONGEST_SUMMARY else ""


def own_title(passages: list[Passage]) -> str:
    """The subject line, the first heading or an opening label, if the author gave any."""
    for passage in passages[:8]:
        if subject := re.match(r"(?i)subject: (?:(?:re|fwd?): )*(.+)", passage.text):
            return subject[1]
    first = next((one for one in passages if one.role != "aside"), None)
    if first and first.role == "heading" and not is_named_section(first.text) and "?" not in first.text:
        return first.text.removeprefix("Feature Specification: ")
    named = first and first.kind is None and re.match(r"([^:.!? ]{1,20} [^:.!?]{1,40}): \w", first.text)
    return named[1] if named and not is_named_section(named[1]) and not MODAL.search(named[1]) else ""


def fitted_title(title: str, passages: Sequence[Passage], items: list[Item]) -> str:
    """From 3 to 8 words."""
    words = (re.sub(r"\(.*?\)", "", title[:300]).strip() or _product_name(passages, items)).split()[:8]
    while len(words) > 1 and words[-1].lower() in DANGLING:
        words.pop()
    text = " ".join(words)[:100].rstrip(" .,:;-") or "this request"
    text = f"{text} requirements" if len(words) == 2 else f"Requirements for {text}" if len(words) < 2 else text
    return text[0].upper() + text[1:] if text.split()[0].islower() else text


def _product_name(passages: Sequence[Passage], items: list[Item]) -> str:
    """Of the opening's phrases, the one that the encoder puts nearest both to the items and to a product."""
    wanted = [item.text for item in items if item.kind != "non_goal"][: _OPENING * 5]
    if not wanted:
        return "No request found"
    left_out = {item.statements[0] for item in items if item.kind == "non_goal" and item.statements}
    opening = [one.text[:300] for one in passages if one.is_readable and one.id not in left_out][:_OPENING]
    runs = (groupby(re.findall(r"\w[\w'’-]*|\S", text), lambda word: bool(content_stems(word))) for text in opening)
    phrases = [" ".join([*words][-_LONGEST_NAME:]) for run in runs for is_content, words in run if is_content]
    if not phrases:
        return wanted[0]
    subject, rows, product = encode(wanted).mean(axis=0), encode(phrases), encode([_A_PRODUCT])[0]
    best = int((rows @ (subject / (subject @ subject) ** 0.5 + product)).argmax())
    name, topic = phrases[best], _topic(wanted)
    if " " not in name:
        return topic or name
    is_general = content_stems(name).isdisjoint(content_stems(topic)) and rows[best] @ product > _ANY_PRODUCT
    return f"{name} for {topic}" if topic and is_general else name


def _topic(texts: list[str]) -> str:
    """The word that most of them have, in its longest form, unless it opens one, as a user's role does."""
    openers = content_stems(" ".join(word for text in texts for word in text.split()[:2]))
    counts = Counter(stem for text in texts for stem in sorted(content_stems(text) - openers))
    if not counts or (most := counts.most_common(1)[0])[1] < 2:
        return ""
    words: list[str] = WORD.findall(" ".join(texts).lower())
    return max((word for word in words if most[0] in content_stems(word)), key=len)


def summary_of(items: list[Item], passages: Sequence[Passage] = ()) -> str:
    """The opening of the author's own summary, or else the first thing that is asked for."""
    if not items:
        return "The text holds no request."
    purposes = (one.text for one in passages if _states_purpose(one))
    first = next((item for item in items if item.kind != "non_goal"), items[0])
    return shortened(next(purposes, first.text), 300).rstrip(":;,.") + "."


def _states_purpose(passage: Passage) -> bool:
    is_prose = passage.role == "content" and not (passage.withdrawn or passage.listed) and passage.text.endswith(".")
    return is_prose and bool(_OF_PURPOSE.match(name_of(passage.heading)))
