"""A PDF's headings, paragraphs and tables, from where its text stands."""

from bridge.evidence.formats import parse
from tests.bridge.evidence.conftest import pdf_saying

HEADER = [(50, 700, "Tier"), (150, 700, "Support"), (300, 700, "Fee")]


def pages(*placed):
    """Each page is a list of (x, y, text), with a font size if it is not 10."""

    def drawn(x, y, text, size=10):
        return f") Tj /F1 {size} Tf 1 0 0 1 {x} {y} Tm ({text}"

    content = pdf_saying(*("".join(drawn(*each) for each in page) for page in placed))
    return [[line for line in part.text.split("\n") if line] for part in parse("a.pdf", content).parts]


def test_wrapped_lines_become_one_paragraph_under_their_heading():
    first = "Audit logs are kept in Frankfurt, and are then re-"
    page = [
        (50, 700, "Logs", 16),
        (50, 680, first),
        (50, 668, "moved."),
        (50, 656, "Owner: Ana"),
        (50, 644, "Due: May"),
    ]
    assert pages(page) == [["# Logs", f"{first[:-1]}moved.", "Owner: Ana", "Due: May"]]


def test_a_row_with_wrapped_and_empty_cells_is_one_line():
    gold = [(50, 680, "Gold"), (50, 668, "plus"), (150, 680, "Day and"), (150, 668, "night"), (300, 680, "900")]
    silver = [(50, 650, "Silver"), (300, 650, "300")]
    expected = ["| Tier: Gold plus | Support: Day and night | Fee: 900 |", "| Tier: Silver | Fee: 300 |"]
    assert pages(HEADER + gold + silver) == [expected]


def test_a_table_keeps_its_header_on_the_next_page():
    def row(y, name):
        return [(50, y, name), (150, y, "Mail"), (300, y, "5")]

    _, second = pages(HEADER + row(680, "Gold"), row(700, "Tin") + row(680, "Lead"))
    assert second == ["| Tier: Tin | Support: Mail | Fee: 5 |", "| Tier: Lead | Support: Mail | Fee: 5 |"]


def test_two_columns_of_prose_and_a_numbered_list_are_not_tables():
    line = "spare bolts are kept in the crate by the"
    columns = [(x, y, line) for x in (50, 300) for y in (700, 688, 676)]
    numbered = [(50, 700, "1."), (80, 700, "Open it"), (50, 688, "2."), (80, 688, "Shut it")]
    assert pages(columns, numbered) == [[" ".join([line] * 3)] * 2, ["1. Open it", "2. Shut it"]]
