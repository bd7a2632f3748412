import io
from email.message import EmailMessage

import docx
import openpyxl
import pytest

from specbound.files.sources import read_source, source_text
from specbound.signatures.errors import SpecboundError

ROWS = [
    ["ID", "Requirement", "Priority", "Owner"],
    ["R-1", "Members must reserve a tool, at the café.", "Must", "Desk"],
    ["R-2", "Search shall answer within 2 s.", "Should", ""],
]
ITEMS = (
    "| ID | Requirement | Priority | Owner |\n|---|---|---|---|\n"
    "| R-1 | Members must reserve a tool, at the café. | Must | Desk |\n"
    "| R-2 | Search shall answer within 2 s. | Should |  |"
)


@pytest.fixture
def read(tmp_path):
    def saved_and_read(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return source_text(tmp_path / name)

    return saved_and_read


def table(separator=",", end="\n", rows=ROWS):
    return "".join(separator.join(f'"{cell}"' for cell in row) + end for row in rows)


def saved(document):
    document.save(data := io.BytesIO())
    return data.getvalue()


def pdf(*pages):
    """Each page is a list of (height, size, text)."""
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", "", "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>"]
    for lines in pages:
        drawn = "\n".join(f"BT /F {size} Tf 72 {height} Td ({text}) Tj ET" for height, size, text in lines)
        objects.append(f"<< /Length {len(drawn)} >>\nstream\n{drawn}\nendstream")
        page = "/Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F 3 0 R >> >>"
        objects.append(f"<< {page} /Contents {len(objects)} 0 R >>")
    kids = " ".join(f"{5 + 2 * index} 0 R" for index in range(len(pages)))
    objects[1] = f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>"
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF\n".encode()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_comes_back_as_typed(read, encoding):
    assert read("a.txt", "The café’s till\r\nmust work.".encode(encoding)) == "The café’s till\r\nmust work."


@pytest.mark.parametrize(
    "content",
    [
        table(),
        table(";", "\r\n"),
        table("\t", "\r"),
        "sep=;\n" + table(";"),
        table(end="\n,,,\n"),
        table(rows=[*ROWS[:2], ROWS[0], ROWS[2]]),
        table().replace("é", "e\u0301"),
    ],
)
def test_a_backlog_reads_the_same_however_it_was_saved(read, content):
    assert read("a.CSV", content) == ITEMS


def test_rows_above_the_header_are_a_title_and_remarks(read):
    assert (
        read("a.csv", "Tool library\n# Exported: 3 May\n\n" + table())
        == f"## Tool library\n\n```\nExported: 3 May\n```\n\n{ITEMS}"
    )


def test_excel_reads_visible_sheets_and_shows_percentages(read):
    book = openpyxl.Workbook()
    for row in [ROWS[0], ["R-1", "Uptime must hold.", "Must", 0.999]]:
        book.active.append(row)
    book.active["D2"].number_format = "0.0%"
    hidden = book.create_sheet("Old")
    hidden.append(["Dropped idea"])
    hidden.sheet_state = "hidden"
    assert read("a.xlsx", saved(book)).endswith("| R-1 | Uptime must hold. | Must | 99.9% |")


def test_word_keeps_headings_lists_and_requirement_tables(read):
    document = docx.Document()
    document.add_heading("Scope", 1)
    document.add_paragraph("No payments.", style="List Bullet")
    grid = document.add_table(3, 4)
    for row, cells in zip(grid.rows, ROWS, strict=True):
        for cell, text in zip(row.cells, cells, strict=True):
            cell.text = text
    assert read("a.docx", saved(document)) == f"# Scope\n\n- No payments.\n\n{ITEMS}"


def test_html_gives_only_what_a_reader_sees(read):
    html = "<nav>Home</nav><script>x()</script><h2>Scope</h2><p>Search is\n  <b>quick</b> &amp; exact.<p hidden>Old"
    assert read("a.html", html) == "## Scope\n\nSearch is quick & exact."


@pytest.mark.parametrize(
    ("html", "shown"),
    [
        ("<ul>Staff sign in.<li>Guests too</li></ul>", "Staff sign in.\n\n- Guests too"),
        ("<ol start=4><li>Weigh<ul><li>twice</ul><li>Ship</ol>", "4. Weigh\n   - twice\n5. Ship"),
        ("<html><body><p>One</p></body></html><p>Two</p>", "One\n\nTwo"),
        ("<pre>Logs must stay <del>90</del>30 days<br>or more</pre>", "Logs must stay 30 days\nor more"),
        ("<p>Hold 10<sup><del>5</del>6</sup> rows", "Hold 10⁶ rows"),
        ("<p>Hold <math><msup><mn>10</mn><mn>6</mn></msup></math> rows", "Hold 10^6 rows"),
        ("<fieldset>5</fieldset><fieldset>6</fieldset>", "5\n\n6"),
        ("<table><tbody><form><tr><td>a<td>b</tr></form></tbody></table>", "|  |  |\n|---|---|\n| a | b |"),
        ("<table><tr><td>Menu<td><h3>Scope</h3><p>Sign in</table>", "Menu\n\n### Scope\n\nSign in"),
        (
            "<style>.x{text-decoration:line-through}</style><table><tr class=x><td>a<td>b<tr><td>c<td>d</table>",
            "|  |  |\n|---|---|\n|  |  |\n| c | d |",
        ),
    ],
)
def test_html_loses_no_words_and_runs_no_figures_together(read, html, shown):
    assert read("a.html", html) == shown


def test_an_email_with_an_empty_html_body_is_read_from_its_plain_one(read):
    mail = EmailMessage()
    mail.set_content("Staff must sign in.")
    mail.add_alternative("", subtype="html")
    assert read("a.eml", mail.as_bytes()) == "Staff must sign in."


def test_pdf_drops_page_furniture_and_joins_wrapped_lines(read):
    def framed(number, *lines):
        return [(760, 11, "Tool library spec"), *lines, (30, 11, f"Page {number} of 2")]

    first = framed(1, (650, 18, "Scope"), (120, 11, "Members must be able to reserve a tool for up to"))
    assert read("a.pdf", pdf(first, framed(2, (650, 11, "seven days.")))) == (
        "**Scope**\n\nMembers must be able to reserve a tool for up to seven days."
    )


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", " \n", "is empty"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "is binary"),
        ("a.pdf", pdf([]), "scanned PDF"),
        ("a.docx", b"not a zip", "damaged"),
        ("a.doc", b"old", "Save it as .docx"),
        ("a.csv", 'ID,Requirement\nR-1,"Never closed\nR-2,Lost\n', "never closed"),
        ("a.csv", 'ID,Requirement\nR-1,"Never closed\nR-2,Lost', "row 2 is never closed"),
    ],
)
def test_an_unreadable_file_is_named_with_the_cause(read, name, content, cause):
    with pytest.raises(SpecboundError, match=f"{name}.*{cause}"):
        read(name, content)


def test_a_missing_file_a_folder_and_a_huge_file_are_refused(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as huge:
        huge.truncate(50_000_001)
    for name, cause in {"none.txt": "does not exist", ".": "is a folder", "huge.txt": "over the limit"}.items():
        with pytest.raises(SpecboundError, match=cause):
            source_text(tmp_path / name)


@pytest.mark.parametrize("text", ["Max €5", "Größe – „groß“ ½ × 3 °C", "Não há ações, você está à mão"])
def test_a_short_western_text_is_not_taken_for_binary(read, text):
    assert read("a.txt", text.encode("cp1252")) == text


def test_another_code_page_is_refused_unless_the_file_declares_it(read):
    words = "Пользователи могут скачивать счета."
    with pytest.raises(SpecboundError, match="Save it as UTF-8"):
        read("a.txt", words.encode("cp1251"))
    assert read("a.html", f'<meta charset="windows-1251"><p>{words}'.encode("cp1251")) == words


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (99.9, '0.0"%"', "99.9%"),
        (0.9995, "0.00%", "99.95%"),
        (12.5, r"#,##0.00\ [$€-407]", "12.50 €"),
        (2_500_000, '$0.0,,"M"', "$2.5M"),
        (1200, '_($* #,##0_);_($* (#,##0);_($* "-"_);_(@_)', "$1,200"),
        (7, '"R-"000', "R-007"),
        (1e6, "0.00E+00", "1000000"),
        (0.5, "# ?/?", "0.5"),
    ],
)
def test_excel_shows_a_figure_in_its_format(read, value, number_format, shown):
    book = openpyxl.Workbook()
    book.active.append([value])
    book.active["A1"].number_format = number_format
    assert read("a.xlsx", saved(book)) == shown


def test_what_a_workbook_does_not_show_is_a_finding(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Requirement", "Target"], ["Uptime must reach", 0.9995], ["Search must answer within", "=1+1"]):
        book.active.append(row)
    book.active["B2"].number_format = "0%"
    book.active.append(["Storage must hold", 2_540_000])
    book.active["B4"].number_format = '0.0,,"M"'
    (tmp_path / "a.xlsx").write_bytes(saved(book))

    assert [(one.severity, one.message) for one in read_source(tmp_path / "a.xlsx").findings] == [
        ("error", "The formula in Sheet!B3 has no saved value."),
        ("warning", "Sheet!B2 was read as 100%, and holds 0.9995."),
        ("warning", "Sheet!B4 was read as 2.5M, and holds 2540000."),
    ]


@pytest.mark.parametrize("name", ["a.csv", "a.html"])
def test_a_file_past_the_limit_is_refused_before_it_is_parsed(tmp_path, name):
    (tmp_path / name).write_text('"never closed ' * 20)
    with pytest.raises(SpecboundError, match="is too long"):
        read_source(tmp_path / name, longest=100)


def test_struck_words_are_no_part_of_a_document_to_check(read):
    assert read("a.html", "<p>Logs are kept for <del>90</del>30 days.") == "Logs are kept for 30 days."
