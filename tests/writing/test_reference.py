from specbound.program import Pipeline
from tests.writing.reference import NOTES, PAGE, page


def test_the_page_of_prompts_is_up_to_date():
    assert PAGE.read_text(encoding="utf-8") == page(), "Run make agents-page"
    assert list(NOTES) == [name for name, _ in Pipeline().named_predictors()]
