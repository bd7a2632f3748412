"""PDFs as word processors and printers lay them out, drawn here from their operators."""

import math

import pytest

from specbound.files.sources import read_source

KEEP = "The depot shall keep each delivery note for 18 months."
SIGN = "Drivers shall be able to sign for a pallet at the gate."
COUNT = "The depot shall count the returned crates every evening."
BODY = [KEEP, SIGN, COUNT]
HEADER = ["ID", "Requirement", "Priority"]
FIRST = ["D-1", "Drivers shall sign for a pallet.", "High"]


def text(words, x=72, y=650, size=11, angle=0, grey=0):
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return f"BT {grey} g /F {size} Tf {cos:.4f} {sin:.4f} {-sin:.4f} {cos:.4f} {x} {y} Tm ({words}) Tj ET\n"


def lines(texts, x=72, top=650, step=30):
    return "".join(text(one, x, top - step * at) for at, one in enumerate(texts) if one)


def grid(rows, top, edges=(72, 130, 420, 500), has_top_rule=True):
    bottom = top - 40 * len(rows)
    drawn = "".join(f"{x} {top} m {x} {bottom} l S\n" for x in edges)
    drawn += "".join(f"{edges[0]} {y} m {edges[-1]} {y} l S\n" for y in range(bottom, top + has_top_rule, 40))
    for at, row in enumerate(rows):
        drawn += "".join(
            lines(cell.split("\n"), x + 4, top - 40 * at - 15, 13) for x, cell in zip(edges, row, strict=False)
        )
    return drawn


@pytest.fixture
def read(tmp_path):
    def saved_and_read(*pages, rotate=0):
        kids = " ".join(f"{5 + 2 * at} 0 R" for at in range(len(pages)))
        objects = [
            "<< /Type /Catalog /Pages 2 0 R >>",
            f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 612 792] /Rotate {rotate} >>",
            "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
        ]
        for drawn in pages:
            objects.append(f"<< /Length {len(drawn)} >>\nstream\n{drawn}\nendstream")
            resources = "/Resources << /Font << /F 3 0 R >> >>"
            objects.append(f"<< /Type /Page /Parent 2 0 R {resources} /Contents {len(objects)} 0 R >>")
        body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
        (tmp_path / "a.pdf").write_text(f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF\n")
        return read_source(tmp_path / "a.pdf")

    return saved_and_read


def paragraphs(source):
    return source.text.split("\n\n")


def rows(source):
    return [[source.text[cell.start : cell.end] for cell in block.cells] for block in source.blocks if block.cells]


@pytest.mark.parametrize(
    "stamp",
    [
        text("INTERNAL", 100, 480, 80, angle=45),
        text("INTERNAL", 100, 700, 11, angle=-30),
        text("INTERNAL", 100, 600, 70),
        text("INTERNAL", 100, 300, 70, grey=0.8),
        text("INTERNAL", 30, 560, 11, angle=90),
    ],
)
def test_a_watermark_is_left_out_and_named(read, stamp):
    source = read(lines(BODY) + stamp)

    assert paragraphs(source) == BODY
    assert ["'INTERNAL'" in finding.message for finding in source.findings] == [True]


def test_a_large_title_is_no_watermark(read):
    assert paragraphs(read(text("Depot", y=690, size=40) + lines(BODY))) == ["**Depot**", *BODY]


@pytest.mark.parametrize("offsets", [[(0, 0)], [(0.4, 0)], [(0.3, 0), (0, 0.3), (0.3, 0.3)], [(1, -1)]])
def test_what_is_printed_over_itself_is_read_once(read, offsets):
    words = "All 1100 bills shall fill 11 files."
    assert read("".join(text(words, 72 + x, 650 + y) for x, y in [(0, 0), *offsets])).text == words


def test_double_letters_in_small_print_stay(read):
    assert read(text("All bills shall fill 11 files.", size=4)).text == "All bills shall fill 11 files."


@pytest.mark.parametrize("turn", ["0 1 -1 0 792 0", "0 -1 1 0 -180 700", "-1 0 0 -1 612 792"])
def test_a_page_that_is_set_sideways_is_read_with_its_table(read, turn):
    source = read(lines([KEEP]), f"{turn} cm\n" + text(SIGN, y=500) + grid([HEADER, FIRST], 450))

    assert (paragraphs(source)[:2], rows(source)) == ([KEEP, SIGN], [HEADER, FIRST])


def test_a_page_that_was_turned_in_a_viewer_is_read(read):
    assert paragraphs(read(lines(BODY), rotate=90)) == BODY


def test_a_sideways_table_under_an_upright_line_is_read(read):
    assert rows(read(text(SIGN, y=690) + "0 1 -1 0 792 0 cm\n" + grid([HEADER, FIRST, FIRST, FIRST], 450)))[1] == FIRST


WRAPPED = ["The depot shall keep each delivery note, with its pallets and its crates, for", "18 months after delivery."]


@pytest.mark.parametrize(
    ("numbers", "x"),
    [
        (range(1, 13), 40),
        (range(95, 107), 36),
        (range(1, 13), 560),
        ([n if n % 5 == 0 else "" for n in range(1, 13)], 40),
    ],
)
def test_line_numbers_are_left_out(read, numbers, x):
    page = lines([*WRAPPED, ""] * 4, step=16)
    assert read(page + lines(map(str, numbers), x, step=16)).text == read(page).text


def test_the_one_line_number_of_a_last_page_is_left_out(read):
    assert paragraphs(read(lines(BODY) + lines("123", 40), lines([SIGN]) + lines("4", 40))) == [*BODY, SIGN]


def test_the_numbers_of_clauses_stay(read):
    page = lines(WRAPPED * 3, step=16) + lines("123", 40, step=32)
    assert [one for one in "123" if f"{one} The depot" in read(page).text] == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("head", "tail", "whole"),
    [
        ("sec", "onds", "seconds"),
        ("pallet", "ised", "palletised"),
        ("Ware", "house", "Warehouse"),
        ("double", "stacked", "double-stacked"),
        ("follow", "up", "follow-up"),
        ("sign", "in", "sign-in"),
        ("24", "hour", "24-hour"),
        ("non", "EU", "non-EU"),
        ("pre", "and", "pre- and"),
        ("re", "sign", "re-sign"),
    ],
)
def test_a_divided_word_is_joined_and_a_compound_keeps_its_hyphen(read, head, tail, whole):
    page = lines(
        [f"Drivers shall be able to re-sign a note and to see a list of all {head}-", f"{tail} loads."], step=13
    )
    assert read(page).text.endswith(f"of all {whole} loads.")


@pytest.mark.parametrize("repeated", [[], [HEADER]])
def test_a_row_that_the_page_cuts_is_one_row(read, repeated):
    last = ["D-3", "Drivers shall see their route.", "Low"]
    source = read(
        grid([HEADER, FIRST, ["D-2", "A note shall be deleted after 18 months, un-", "High"]], 220),
        grid([*repeated, ["", "less it is disputed.", ""], last], 690, has_top_rule=bool(repeated)),
    )
    assert rows(source)[2:] == [
        ["D-2", "A note shall be deleted after 18 months, unless it is disputed.", "High"],
        last,
    ]


def test_the_rest_of_a_last_row_may_be_alone_on_its_page(read):
    source = read(grid([HEADER, ["D-1", "Drivers shall sign", "High"]], 180), grid([["", "at the gate.", ""]], 750))
    assert rows(source) == [HEADER, ["D-1", "Drivers shall sign at the gate.", "High"]]


@pytest.mark.parametrize("cut", [1, 2])
def test_a_header_or_a_last_row_may_be_alone_on_its_page(read, cut):
    table = [HEADER, FIRST, ["D-2", "Drivers shall see\ntheir route.", ""]]
    source = read(grid(table[:cut], 180), grid(table[cut:], 750))

    assert rows(source) == [HEADER, FIRST, ["D-2", "Drivers shall see their route.", ""]]


def test_another_table_on_the_next_page_keeps_its_own_header(read):
    other = [["Requirement", "ID", "Priority"], ["Drivers shall see their route.", "D-2", "Low"]]
    source = read(grid([HEADER, FIRST], 180), grid(other, 690, edges=(72, 360, 420, 500)))

    assert [block.shape for block in source.blocks] == ["header", "row", "header", "row"]


def test_a_cover_is_background(read):
    cover = text("Depot System", size=24) + lines(["Prepared for Northern Freight", "Version 2", "March 2031"], top=500)
    source = read(cover, lines(BODY))

    assert [source.text[one.start : one.end] for one in source.blocks if one.shape == "paragraph"] == BODY
