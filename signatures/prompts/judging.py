"""The prompt with which a strong model judges a document."""

import dspy

from specbound.signatures.judging import Breach, Doubt, Rule, Ruling


class RuleOnDocument(dspy.Signature):
    """Rule on every doubt, then list each place where the document contains what a rule forbids.

    A doubt is `sound` if the answer to its question is yes, however differently the words put it. It is `contradicted`
    if the words reverse, swap, weaken or strengthen the source, or drop its condition or exception. Otherwise it is
    `unsupported`. To deny a thing, defer it, weigh it or ask about it breaks no rule. Most documents break none.
    """

    document: str = dspy.InputField(desc="Empty when there are no rules")
    evidence: list[str] = dspy.InputField(desc="What the document cites")
    doubts: list[Doubt] = dspy.InputField()
    rules: list[Rule] = dspy.InputField()
    rulings: list[Ruling] = dspy.OutputField(desc="One for each doubt")
    breaches: list[Breach] = dspy.OutputField()
