import os
import shutil
import subprocess

import pytest
from bs4 import BeautifulSoup

from specbound import diff
from specbound.report import notebook_html, report_html
from specbound.report.diagram import lay_out
from specbound.signatures.written import Run
from tests.report import samples

MARKUP = ' <script>alert(1)</script> "><img src=//x.invalid/a> ![i](http://x.invalid/i.png) [j](javascript:alert(1))'


def page(result):
    return BeautifulSoup(report_html(result), "lxml")


def targets(soup, element):
    return [soup.find(id=link["href"][1:]) for link in element.select("a[href^='#']")]


def test_source_is_shown_whole_and_marked_by_kind():
    source = page(samples.run()).select_one(".source")
    marked = [(mark["class"][0], mark.text) for mark in source.select("mark")]
    assert marked == list(
        zip(["background", "functional", "non_functional", "non_goal"], samples.SENTENCES, strict=True)
    )


def test_source_requirement_and_section_link_both_ways():
    soup = page(samples.run())
    item = targets(soup, soup.select_one(".source"))[0]
    assert "FR-1" in item.text
    statement, section = targets(soup, item)  # The trace table cites it too, and is no use of it.
    assert (statement.text, section.text) == ("Members reserve tools.", "Components")
    cited = targets(soup, section.find_next("p"))
    assert [element.b.text for element in cited] == ["FR-1", "NFR-1", "[3]"]


@pytest.mark.parametrize(
    "result",
    [
        samples.run(),
        samples.run(passed=False),
        samples.run(text="", passed=False),
        samples.written(),
        samples.written(text='{"a": "[1]"}', contract={"response_format": "json"}),
        samples.finalized(),
        Run(finalized=samples.finalized(status="needs_human_review", requirements=None)),
    ],
)
def test_every_link_has_exactly_one_target(result):
    soup = page(result)
    ids = [element["id"] for element in soup.select("[id]")]
    assert len(ids) == len(set(ids))
    assert None not in targets(soup, soup)


@pytest.mark.parametrize("render", [report_html, notebook_html])
@pytest.mark.parametrize("result", [samples.run(MARKUP), samples.written(MARKUP, passed=False)])
def test_markup_stays_text_and_nothing_is_fetched(render, result):
    soup = BeautifulSoup(render(result), "lxml")
    assert not soup.select("script, img, link, iframe, [src], a[href^='javascript']")
    assert "<script>alert(1)</script>" in soup.text


def test_questions_conflicts_attempts_council_and_usage_are_shown():
    soup = page(samples.run())
    assert "How long is a loan?" in soup.select_one(".attention").text
    assert [quote.text for quote in soup.select(".notice.bad q")] == ["Members reserve tools.", "No payments."]
    assert soup.select_one("#attempts q").text == "desk"
    council = " ".join(soup.select_one("#council").text.split())
    assert "open O1 It can go stale" in council
    assert "researcher was absent: timed out" in council
    assert [cell.text for cell in soup.select("#usage tr:last-child td")] == ["Total", "3", "1,200", "300", "unknown"]


def test_a_failed_draft_is_never_called_a_design():
    soup = page(samples.run(passed=False))
    assert soup.h1.span.text == "FAIL"
    assert soup.select_one("#document h2").text == "Draft, which did not pass"


def test_a_secret_in_a_draft_is_not_shown():
    found = {"code": "secret", "message": "A key", "start": 4, "end": 16}
    result = samples.written(text="key hunter2hunte here", passed=False, findings=[found])
    assert "hunter2" not in report_html(result) + notebook_html(result)


def test_a_flowchart_is_drawn_with_its_flows_in_words():
    figure = page(samples.run()).select_one("figure")
    assert len(figure.select("rect")) == 2
    assert [flow.text for flow in figure.select("li")] == ['Desk "front" → Index: query', 'Index → Desk "front"']


def test_a_diagram_that_is_not_understood_whole_is_shown_as_code():
    soup = page(samples.written(text="```mermaid\nflowchart LR\na --> b\nb & c --> d\n```"))
    assert not soup.select("svg")
    assert "b & c --> d" in soup.select_one("#document pre").text


def test_a_check_renders_in_a_notebook():
    html = notebook_html(samples.written(passed=False).report)
    assert "FAIL" in html
    assert "Desk is forbidden" in html


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_nothing_overflows_at_phone_width_in_chromium(tmp_path):
    # The window cannot be made as narrow as a phone, so the page is measured inside a frame.
    frame = BeautifulSoup("<iframe width=360 onload='document.title=this.contentDocument.body.scrollWidth'>", "lxml")
    frame.iframe["srcdoc"] = report_html(samples.run(" " + "long" * 40))
    (tmp_path / "phone.html").write_text(str(frame), encoding="utf-8")
    flags = ["--headless", "--disable-gpu", "--disable-background-networking", "--disable-component-update"]
    flags += ["--disable-sync", "--disable-quic", "--no-first-run", f"--user-data-dir={tmp_path / 'profile'}"]
    flags += ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = ["chromium", *flags, "--dump-dom", (tmp_path / "phone.html").as_uri()]
    shown = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    assert 300 < int(BeautifulSoup(shown, "lxml").title.text) <= 360


def test_changes_since_the_last_run_are_shown_as_text():
    changes = diff(samples.run(), samples.run(MARKUP))
    soup = BeautifulSoup(report_html(samples.run(MARKUP), changes), "lxml")
    shown = soup.select_one("#changes")
    assert shown.select_one("del").text == "Members reserve tools."
    assert "Section Components FR-1, NFR-1" in " ".join(shown.text.split())
    assert not soup.select("script, img")
    assert not page(samples.run()).select("#changes")


def test_a_withdrawn_statement_is_struck_and_a_missing_criterion_is_named():
    result = samples.finalized()
    result.statements[0].withdrawn = True
    soup = page(result)
    assert [struck.text for struck in soup.select(".source del")] == ["We run a tool library."]
    assert ["No acceptance criterion" in item.text for item in soup.select(".item")[:2]] == [False, True]


def test_a_sequence_diagram_keeps_its_steps_in_order_from_top_to_bottom():
    steps = "participant p1 as Front #quot;desk#quot;\np1->>Index: ask\nIndex->>Index: rank\nIndex-->>p1: <b>hits"
    drawn = lay_out(f"sequenceDiagram\n{steps}")
    assert [(flow.source, flow.label, flow.points_left) for flow in drawn.flows] == [
        ('Front "desk"', "ask", False),
        ("Index", "rank", True),
        ("Index", "<b>hits", True),
    ]
    assert drawn.flows[0].tip[1] < drawn.flows[1].tip[1] < drawn.flows[2].tip[1] < drawn.height
    assert lay_out(f"sequenceDiagram\nloop daily\n{steps}\nend") is None
