from benchmarks.facts import score_facts
from specbound.metrics.criterion_scores import criterion_score
from specbound.metrics.labels import holds
from tests.requirements.support import finalize


def test_key_words_match_inflections_and_whole_figures():
    assert holds("Guests can't export 5 reports", ["guest", "not", "exporting", "5"])
    assert not holds("Keep 365 days or 3.6 GB", ["36"])
    assert not holds("The architecture", ["arch"])


def test_facts_are_lost_misfiled_or_invented():
    source = "Users can pin 3 notes. It must comply with GDPR."
    requirements = finalize(source).requirements
    requirements.dependencies.append("GDPR audits within 7 days")
    facts = [
        {"words": ["pin", "3"], "field": "functional"},
        {"words": ["gdpr"], "field": "constraint"},
        {"words": ["print"], "field": "functional"},
    ]
    score = score_facts(requirements, facts, source)
    assert (score.kept, score.in_right_field, score.lost, score.invented) == (2, 1, ["print"], ["7 days"])


def test_a_criterion_scores_its_share_of_the_key_words():
    row = {"requirement": "Couriers scan each item.", "words": ["parcel", "scan"]}
    assert criterion_score(row, {"given": "parcels", "when": "a van comes", "then": "it is full"}, None).value == 0.5
