from specbound.metrics.labels import holds, score_criterion, score_facts, score_wording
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


def test_copying_a_compound_sentence_earns_nothing():
    sentence = "Drivers scan parcels and capture signatures."
    wanted = [
        {"text": "Drivers scan parcels.", "words": ["drivers", "scan"]},
        {"text": "Drivers capture signatures.", "words": ["drivers", "signatures"]},
    ]
    right = [label["text"] for label in wanted]
    assert score_wording([sentence], wanted, sentence).score == 0
    assert score_wording(right, wanted, sentence).score == 1
    assert score_wording([*right, "Drivers scan 9 parcels."], wanted, sentence).score == 2 / 3
    assert score_criterion("Given parcels", ["parcel", "scan"]) == 0.5
