from specbound.metrics.labels import holds, score_criterion, score_facts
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
    assert score_criterion("Given parcels", ["parcel", "scan"]) == 0.5
