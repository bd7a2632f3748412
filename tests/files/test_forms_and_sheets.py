"""Forms, covers, sheets with several tables and exported pages, from the file to the items."""

import csv
import re

import docx
import openpyxl
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl.styles import Font

import specbound

SIGN = "Drivers must be able to sign for a pallet."
ROUTE = "Drivers must be able to see their route."
COUNT = "Staff must be able to count the crates."
LEAD = "A note must be sent by:"
BACKLOG = [["ID", "Requirement", "Priority"], ["D-1", SIGN, "High"], ["D-2", ROUTE, "Low"]]


@pytest.fixture
def finalize(tmp_path):
    def saved_and_read(name, content):
        path = tmp_path / name
        if isinstance(content, str):
            path.write_text(content, encoding="utf-8")
        elif path.suffix == ".csv":
            with path.open("w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows(content)
        else:
            (workbook(content) if isinstance(content, list) else content).save(path)
        return specbound.finalize(path, model="none")

    return saved_and_read


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([cell or None for cell in row])
    return book


def word(*blocks):
    """A block is a table's rows, a heading, "\\f" for a page break, a paragraph's XML or its words."""
    document = docx.Document()
    for block in blocks:
        if isinstance(block, list):
            for row, cells in zip(document.add_table(len(block), len(block[0])).rows, block, strict=True):
                for cell, words in zip(row.cells, cells, strict=True):
                    cell.text = words
        elif block.startswith("<"):
            added = parse_xml(f"<w:body {nsdecls('w', 'w14')}>{block}</w:body>")[0]
            document.element.body.sectPr.addprevious(added)
        elif block.startswith("# "):
            document.add_heading(block[2:])
        elif block == "\f":
            document.add_page_break()
        else:
            document.add_paragraph(block)
    return document


def run(words):
    return f'<w:r><w:t xml:space="preserve">{words}</w:t></w:r>'


def texts(result):
    return [item.text for item in result.items]


def codes(result):
    return [finding.code for finding in result.findings]


BOXES = {
    "typed": lambda on: run("☑" if on else "☐"),
    "control": lambda on: (
        f'<w:sdt><w:sdtPr><w14:checkbox><w14:checked w14:val="{on:d}"/></w14:checkbox></w:sdtPr>'
        f"<w:sdtContent>{run('þ' if on else 'o')}</w:sdtContent></w:sdt>"
    ),
    "field": lambda on: (
        '<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:checkBox><w:default w:val="0"/>'
        f"{'<w:checked/>' if on else ''}</w:checkBox></w:ffData></w:fldChar></w:r>"
    ),
    "symbol": lambda on: f'<w:r><w:sym w:font="Wingdings 2" w:char="{"F052" if on else "F0A3"}"/></w:r>',
}


@pytest.mark.parametrize("box", BOXES.values(), ids=BOXES)
def test_an_option_that_is_not_ticked_is_withdrawn(finalize, box):
    options = [f"<w:p>{box(on)}{run(words)}</w:p>" for on, words in ((False, " Fax"), (True, " Email"))]
    result = finalize("a.docx", word(LEAD, *options))

    assert (texts(result), codes(result)) == ([f"{LEAD} Email"], ["withdrawn"])


@pytest.mark.parametrize(
    "blocks",
    [
        [f"{LEAD} ☐ Fax ☒ Email ☐ Post"],
        [f"{LEAD} Fax ☐ Email ☒ Post ☐"],
        [f"{LEAD}\n☐ Fax\n☒ Email\n☐ Post"],
        [LEAD, [["☐", "Fax"], ["☒", "Email"], ["☐", "Post"]]],
        [LEAD, [["Channel", ""], ["Fax", "☐"], ["Email", "☒"], ["Post", "☐"]]],
        [[["ID", "Requirement"], ["D-1", f"{LEAD}\n☐ Fax\n☒ Email\n☐ Post"]]],
    ],
)
def test_options_in_a_line_or_a_table_are_chosen_too(finalize, blocks):
    asked = " ".join(texts(finalize("a.docx", word(*blocks))))
    assert ["Email" in asked, "Fax" in asked, "Post" in asked] == [True, False, False]


def test_the_options_of_a_web_form_are_chosen_too(finalize):
    page = f"<p>{LEAD}<p><input type=checkbox> Fax<p><input type=checkbox checked> Email"
    assert texts(finalize("a.html", page)) == [f"{LEAD} Email"]


def test_a_box_under_a_title_says_yes_or_no(finalize):
    result = finalize("a.docx", word([["Requirement", "In scope"], [SIGN, "☒"], [ROUTE, "☐"]]))
    assert [item.kind for item in result.items] == ["functional", "non_goal"]


def test_a_ticked_priority_is_the_rows_priority(finalize):
    result = finalize("a.docx", word([BACKLOG[0], ["D-1", SIGN, "☐ High ☒ Low"]]))
    assert [item.priority for item in result.items] == ["low"]


def test_a_checklist_with_no_tick_asks_for_every_entry(finalize):
    assert [one.strip("☐ ") for one in texts(finalize("a.docx", word(f"☐ {SIGN}", f"☐ {ROUTE}")))] == [SIGN, ROUTE]


def test_a_field_that_was_never_filled_in_is_named_and_not_read(finalize):
    def field(content, is_empty=True):
        shown = "<w:showingPlcHdr/>" if is_empty else ""
        return f"<w:sdt><w:sdtPr>{shown}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"

    prompt = run("Say what ") + run("must happen.")
    result = finalize(
        "a.docx",
        word(
            field(f"<w:p>{prompt}</w:p>"),
            f"<w:p>{run('Budget: ')}{field(prompt)}</w:p>",
            f"<w:p>{field(run(SIGN), is_empty=False)}</w:p>",
            f"<w:p>{run('Notes must be kept for ')}{field(prompt)}{run(' days.')}</w:p>",
        ),
    )
    assert texts(result) == [SIGN, "Notes must be kept for ____ days."]
    assert "never filled in. This holds for 3 places" in result.findings[0].message


@pytest.mark.parametrize(
    "cover",
    [
        ["# Depot System Specification", "Northern Freight Ltd", [["Name", "Role"], ["N. N.", "Analyst"]]],
        ["# Depot System", "Prepared by Depot Operations", "Version 1.2", "3 March 2031"],
        ["Depot System", "Northern Freight Ltd.", "Faculty of Engineering", "For internal use only", "\f"],
        ["# Depot System", "# Specification", "Submitted to:", "Northern Freight", "Student no. 40213", "\f"],
        ["# Lastenheft für das Depot", "Abteilung Logistik", "Zweite Fassung"],
    ],
)
def test_a_cover_gives_no_items(finalize, cover):
    result = finalize("a.docx", word(*cover, "# Requirements", SIGN, ROUTE))
    assert (texts(result), codes(result)) == ([SIGN, ROUTE], ["not-read"])


@pytest.mark.parametrize(
    ("first", "kept"),
    [
        (["# Depot System", "Export to a spreadsheet", "Print labels"], "Print labels"),
        (["# Depot System", "Export to a spreadsheet", "Print labels", "\f"], "Print labels"),
        (["# Features", "Label Printing", "Route Planning"], "Label Printing"),
        (["# Depot System", [["Feature", "Priority"], ["Label Printing", "High"]], "\f"], "Label Printing"),
        (["# Depot System", "Northern Freight", "Version 2", COUNT, "\f"], COUNT),
    ],
)
def test_a_first_page_that_asks_for_something_is_read(finalize, first, kept):
    assert kept in texts(finalize("a.docx", word(*first, "# Drivers", SIGN)))


def test_a_paragraph_whose_end_was_deleted_runs_on(finalize):
    cut = f'<w:p><w:pPr><w:rPr><w:del w:id="1" w:author="A"/></w:rPr></w:pPr>{run("Notes must be kept for ")}</w:p>'
    assert texts(finalize("a.docx", word(cut, "30 days."))) == ["Notes must be kept for 30 days."]


@pytest.mark.parametrize("loose", ["<table>{0}{1}</table>", "<table><tbody>{1}<p>{0}</p></tbody></table>"])
def test_text_in_a_table_but_in_no_cell_is_read(finalize, loose):
    page = loose.format(SIGN, f"<tr><th>ID</th><th>Requirement</th></tr><tr><td>D-2</td><td>{ROUTE}</td></tr>")
    assert texts(finalize("page.html", page)) == [SIGN, ROUTE]


def test_a_list_item_keeps_the_number_that_the_page_gives_it(finalize):
    source = finalize("page.html", f'<ol><li>{SIGN}</li><li value="7">{ROUTE}</li><li>{COUNT}</li></ol>').source
    assert re.findall(r"(?m)^\d+", source) == ["1", "7", "8"]


def test_a_very_large_figure_is_shown_with_its_decimals(finalize):
    book = workbook([["Requirement", "Target"], [COUNT, 1e30]])
    book.active["B2"].number_format = "0.00"
    assert f"{10**30}.00" in finalize("list.xlsx", book).source


def test_escapes_in_a_cell_are_read_as_their_characters(finalize):
    result = finalize("a.xlsx", [BACKLOG[0], ["D-1", "Drivers must_x000D_\nsee_x0009_a _xD83D__xDE9A_ sign.", "Low"]])
    assert texts(result) == ["Drivers must see a 🚚 sign."]


@pytest.mark.parametrize("name", ["a.xlsx", "a.csv"])
@pytest.mark.parametrize(
    "second",
    [
        [[], ["Priority", "ID", "Requirement"], ["Low", "D-3", COUNT]],
        [["Priority", "ID", "Requirement"], ["Low", "D-3", COUNT]],
        [[], [], ["Warehouse"], ["Key", "MoSCoW", "Owner", "Description"], ["D-3", "Could", "Stores", COUNT]],
        [[], ["", "Description", "Ref", "Prio"], ["", COUNT, "D-3", "Low"]],
        [[], ["D-3", COUNT, "Low"]],
    ],
)
def test_a_table_under_another_is_read_under_its_own_columns(finalize, name, second):
    result = finalize(name, BACKLOG + second)
    assert [(item.id, item.text, item.priority) for item in result.items][1:] == [
        ("D-2", ROUTE, "low"),
        ("D-3", COUNT, "low"),
    ]


def test_a_bold_row_after_a_gap_is_a_header_in_any_language(finalize):
    book = workbook([["Bereich", "Anforderung"], ["Tor", SIGN], [], ["Wunsch", "Ort"], [COUNT, "Lager"]])
    book.active["A4"].font = book.active["B4"].font = Font(bold=True)

    assert texts(finalize("a.xlsx", book)) == [SIGN, COUNT]


def test_a_short_entry_after_a_gap_is_no_header(finalize):
    rows = [["Requirement", "Owner"], [SIGN, "Gate"], [], ["Print labels", "Stores"], [COUNT, "Stores"]]
    assert texts(finalize("a.csv", rows)) == [SIGN, "Print labels", COUNT]


def test_tables_side_by_side_are_read_apart(finalize):
    beside = [["ID", "Requirement"], ["W-1", COUNT], []]
    result = finalize("a.xlsx", [[*left, "", *right] for left, right in zip(BACKLOG, beside, strict=True)])

    assert [(item.id, item.text) for item in result.items] == [("D-1", SIGN), ("D-2", ROUTE), ("W-1", COUNT)]


def test_the_levels_of_a_tree_are_one_column(finalize):
    rows = [["ID", "Title 1", "Title 2", "State"], ["7", SIGN, "", "New"], ["8", "", ROUTE, "New"]]
    assert [(item.id, item.text) for item in finalize("a.csv", rows).items] == [("FR-7", SIGN), ("FR-8", ROUTE)]


def test_a_short_name_beside_a_description_is_its_title(finalize):
    rows = [["ID", "Requirement", "Details"], ["NFR-A1", "Signing", SIGN], ["NFR-SEC2", "Stock check", COUNT]]
    result = finalize("a.xlsx", rows)

    assert [(item.id, item.text) for item in result.items] == [("NFR-A1", SIGN), ("NFR-SEC2", f"Stock check: {COUNT}")]


@pytest.mark.parametrize(("usual", "saved"), [("\r\n", "\r\n"), ("\r\n", "\r"), (": ", ":\u00a0")])
def test_the_properties_of_a_page_ask_for_nothing_unless_they_hold_a_limit(finalize, usual, saved):
    page = "# Depot\r\n\r\nTeam: Logistics\r\nOwner: Stores\r\nReviewed: 3 May 2031 4:02 PM\r\nStatus: Draft\r\n"
    assert texts(finalize("a.md", f"{page.replace(usual, saved)}Search: under 2 seconds\r\n\r\n{SIGN}")) == [
        "Search: under 2 seconds",
        SIGN,
    ]


@pytest.mark.parametrize(
    "fields",
    [
        "**Scope**\n\nDepot system\n\n### Actors\n\nDriver",
        "**Scope:** Depot system\n\n**Level:** Subfunction",
        "- Scope: Depot system\n- Frequency: Daily",
        "| Scope | Depot system |\n|---|---|\n| Level | Subfunction |\n| Primary actor | Driver |",
    ],
)
def test_the_short_fields_of_a_use_case_ask_for_nothing(finalize, fields):
    page = f"# Depot\n\n## UC-4: Sign for a pallet\n\n{fields}\n\n**Steps**\n\n1. {SIGN}\n2. Print it\n"
    assert texts(finalize("a.md", page)) == [SIGN, "Print it"]


def test_a_numbered_clause_that_names_a_service_keeps_its_number(finalize):
    page = f"4.2.1 {SIGN}\n\n4.2.2 The system must get each route from the Google Maps API.\n"
    assert [item.id for item in finalize("a.md", page).items] == ["FR-4.2.1", "DEP-4.2.2"]
