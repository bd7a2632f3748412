"""Gathers proposals and objections before the draft, and has the result judged after it."""

from collections.abc import Callable
from typing import Any

import dspy

from specbound.metrics.text.rules import rules
from specbound.program.context import side_by_side, stage, using
from specbound.program.council.debate import OMISSION, Debate
from specbound.program.runtime.job import current_job
from specbound.program.writing.asking import one_sentence
from specbound.program.writing.brief import Brief
from specbound.program.writing.draft import Draft
from specbound.program.writing.outline import Heading
from specbound.program.writing.steps import leads_of, task_of
from specbound.program.writing.whole import WholeDrafter
from specbound.signatures.errors import BadReply, BudgetSpent, ModelUnavailable, SpecboundError
from specbound.signatures.prompts.council import Advise, Criticise, Judge, Synthesize, SynthesizeDesign
from specbound.signatures.settings import ModelChoice
from specbound.signatures.written import Decision, Objection, Proposal

_OTHER_ROLES = ("critic", "synthesizer", "judge")
# The most proposals from one specialist, and the most objections.
_MOST_POINTS = {"small": 2, "strong": 6}
_TOKENS_PER_POINT = 90


def specialists() -> dict[str, str]:
    """Who sits on this job's council. A role that the settings misspell is refused before any call."""
    settings = current_job().settings
    named: dict[str, str] = rules("templates")["specialists"] if settings.specialists is None else settings.specialists
    if not named or named.keys() & _OTHER_ROLES:
        raise SpecboundError(f"Name at least one specialist, and none of them {', '.join(_OTHER_ROLES)}.")
    for role in settings.roles.keys() - named.keys() - set(_OTHER_ROLES):
        raise SpecboundError(f"There is no role {role!r}. The roles are: {', '.join([*named, *_OTHER_ROLES])}.")
    return named


def strongest() -> ModelChoice | None:
    """The fallback that the user named, or else a strong model of another role when the synthesizer's is small."""
    job = current_job()
    roles = job.settings.roles
    own = job.connect(roles["synthesizer"]) if "synthesizer" in roles else job.model
    if job.settings.fallback_model or own.profile.name == "strong":
        return job.settings.fallback_model
    others = [roles[role] for role in dict.fromkeys(["judge", "critic", *roles]) if role in roles]
    return next((choice for choice in others if job.connect(choice).profile.name == "strong"), None)


class Council(dspy.Module):
    """Returns `debate`. A role that fails is named in the record, and the others go on."""

    def __init__(self) -> None:
        super().__init__()
        self.advise = dspy.Predict(Advise)
        self.criticise = dspy.Predict(Criticise)
        self.synthesizer = WholeDrafter(Synthesize, SynthesizeDesign)
        self.judge = dspy.Predict(Judge)

    def forward(self, brief: Brief, headings: list[Heading]) -> dspy.Prediction:
        job, debate, members = current_job(), Debate(), specialists()
        titles = [heading.title for heading in headings]

        def advice_of(name: str) -> Any:
            return _speak(debate, name, f"specialist:{name}", lambda: self._advise(brief, headings, name, members))

        elsewhere = members.keys() <= job.settings.roles.keys()
        replies = side_by_side(advice_of, members, workers=len(members) if elsewhere else None)
        debate.decisions.sort(key=lambda one: list(members).index(one.stage.partition(":")[2]))
        for name, reply in zip(members, replies, strict=True):
            for advice in reply.proposals if reply else []:
                if advice.text.strip():
                    proposal = Proposal(id=f"A{len(debate.record.proposals) + 1}", role=name, text=advice.text.strip())
                    debate.record.proposals.append(proposal)
                    debate.meant_for[proposal.id] = advice.section if advice.section in titles else titles[0]
        if len(debate.refusals) == len(members):
            raise debate.refusals[0]
        if debate.record.proposals and not debate.stopped_reason:
            self._hear_critic(brief, debate)
        return dspy.Prediction(debate=debate)

    def rule_on(self, brief: Brief, debate: Debate, draft: Draft) -> None:
        """The judge's view goes on record. It can reopen an objection, and can never change a gate's result."""
        ids = [objection.id for objection in debate.standing]
        limits = {"unanswered": {"maxItems": len(ids), **({"items": {"type": "string", "enum": ids}} if ids else {})}}
        limits |= _opening(notes="The document ")
        written = "\n\n".join(f"## {one.title}\n{one.body}" for one in draft.sections if one.lines and not one.by_code)
        ruling = _speak(
            debate,
            "judge",
            "judge",
            lambda: self.judge(
                pack=brief.pack,
                objections=debate.objections_told(),
                document=written[: current_job().profile.evidence_chars * 2],
                config={"narrow": limits, "max_tokens": 2 * _TOKENS_PER_POINT},
            ),
        )
        if ruling:
            debate.record.judge_approved, debate.record.judge_notes = ruling.approved, ruling.notes.strip()
            debate.reopened = set(ruling.unanswered)

    def _advise(self, brief: Brief, headings: list[Heading], name: str, members: dict[str, str]) -> Any:
        profile = current_job().profile
        most, leads = _MOST_POINTS[profile.name], []
        if profile.sections_per_call == 1:
            # Given the whole document, small specialists all say the same. Each gets a section of its own.
            headings, most = [headings[list(members).index(name) % len(headings)]], 1
            # With the section's own opening, it says something concrete, and does not recite the task.
            leads = leads_of(brief, headings[0])
        titles = [heading.title for heading in headings]
        limits = {"proposals": {"minItems": 1, "maxItems": most}, "section": {"enum": titles}} | _opening(
            text=leads[0] if leads else "We should "
        )
        return self.advise(
            pack=brief.pack,
            request="" if brief.request in brief.pack else brief.request,
            evidence=_evidence(brief),
            specialist=f"{name}: {members[name]}",
            sections="\n".join(task_of(brief, heading) for heading in headings),
            config={"narrow": limits, "max_tokens": (most + 1) * _TOKENS_PER_POINT},
        )

    def _hear_critic(self, brief: Brief, debate: Debate) -> None:
        ids = [proposal.id for proposal in debate.record.proposals]

        def criticise() -> Any:
            most = _MOST_POINTS[current_job().profile.name]
            limits = {"objections": {"maxItems": most}, "proposal": {"enum": ids}} | _opening(
                flaw=OMISSION, fix="We should "
            )
            # An objection is two points: the flaw and its fix.
            config = {"narrow": limits, "max_tokens": 2 * most * _TOKENS_PER_POINT}
            told = debate.proposals_told()
            return self.criticise(pack=brief.pack, evidence=_evidence(brief), proposals=told, config=config)

        reply = _speak(debate, "critic", "critic", criticise)
        for raised in reply.objections if reply else []:
            if raised.flaw.strip():
                objection = Objection(
                    id=f"O{len(debate.record.objections) + 1}",
                    proposal=raised.proposal if raised.proposal in ids else debate.nearest_proposal(raised.flaw),
                    text=raised.flaw.strip(),
                    fix=raised.fix.strip(),
                )
                debate.hear(objection)


def _opening(**leads: str) -> dict[str, Any]:
    """For a small model, each of these outputs is one sentence with a fixed opening."""
    small = current_job().profile.name == "small"
    return {name: one_sentence(lead) for name, lead in leads.items() if small}


def _evidence(brief: Brief) -> str:
    numbers = brief.concerning(brief.request, current_job().profile.evidence_chars)
    return brief.quoted(numbers) if numbers else ""


def _speak(debate: Debate, role: str, stage_name: str, ask: Callable[[], Any]) -> Any:
    """The role's reply from its own model, or None with the cause on record."""
    with using(current_job().settings.roles.get(role)), stage(stage_name):
        job = current_job()
        try:
            reply = ask()
        except (BadReply, BudgetSpent, ModelUnavailable) as error:
            debate.record.absent[role] = str(error)
            debate.decisions.append(Decision(stage=stage_name, by=job.model_name, outcome="failed", reason=str(error)))
            if isinstance(error, BudgetSpent):
                debate.stopped_reason = str(error)
            if isinstance(error, ModelUnavailable) and error.lasting:
                debate.refusals.append(error)
            return None
        debate.decisions.append(Decision(stage=stage_name, by=job.model_name, outcome="answered"))
        return reply
