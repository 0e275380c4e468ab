"""Word, PowerPoint and Excel files."""

from datetime import date, datetime, time, timedelta
from io import BytesIO

import docx
import openpyxl
import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl.styles import Font
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from bridge.evidence.formats import Part, Unit, parse, sheets
from bridge.evidence.formats.cell_values import shown


def saved(name, document):
    document.save(content := BytesIO())
    return parse(name, content.getvalue())


def fill(table, grid):
    for row, texts in enumerate(grid):
        for column, text in enumerate(texts):
            table.cell(row, column).text = text
    return table


def test_word_keeps_headings_lists_and_tables():
    document = docx.Document()
    document.add_heading("Terms", 2)
    for text in ("One", "Two"):
        document.add_paragraph(text, "List Bullet")
    table = fill(document.add_table(3, 3), [("Tier", "Zone", "RTO"), ("Gold", "EU", "1 hour"), ("", "US", "2 hours")])
    table.cell(1, 0).merge(table.cell(2, 0))
    document.add_paragraph("Contact")
    fill(document.add_table(2, 2), [("Owner", "Ana"), ("Deputy", "Sam")])
    read = saved("a.docx", document)
    text = (
        "## Terms\n\n- One\n- Two\n\n| Tier: Gold | Zone: EU | RTO: 1 hour |\n| Tier: Gold | Zone: US | RTO: 2 hours |"
        "\n\nContact\n\n| Owner: Ana |\n| Deputy: Sam |"
    )
    assert read.parts == (Part(text, unit=Unit.NONE),)


def test_word_is_read_with_its_tracked_changes_accepted():
    document = docx.Document()
    runs = """<w:r><w:t>Notice is</w:t><w:tab/></w:r><w:del><w:r><w:delText>90</w:delText></w:r></w:del>
        <w:moveFrom><w:r><w:t>75</w:t></w:r></w:moveFrom><w:r><w:rPr><w:strike/></w:rPr><w:t>60</w:t></w:r>
        <w:ins><w:r><w:rPr><w:strike w:val="0"/></w:rPr><w:t>30</w:t></w:r></w:ins>
        <w:hyperlink><w:r><w:t xml:space="preserve"> days.</w:t></w:r></w:hyperlink>"""
    control = f"<w:sdt {nsdecls('w')}><w:sdtContent><w:p>{runs}</w:p></w:sdtContent></w:sdt>"
    document.element.body.insert(0, parse_xml(control))
    assert saved("a.docx", document).parts[0].text == "Notice is 30 days."


def test_slides_keep_their_numbers_notes_tables_and_charts():
    deck = pptx.Presentation()
    hidden, slide = (deck.slides.add_slide(deck.slide_layouts[1]) for _ in range(2))
    hidden.shapes.title.text, slide.shapes.title.text = "Old plan", "Plan"
    hidden.element.set("show", "0")
    slide.placeholders[1].text = "Beta in April"
    struck = slide.placeholders[1].text_frame.paragraphs[0].add_run()
    struck.text = "March"
    struck.font._element.set("strike", "sngStrike")
    slide.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "Grouped"
    fill(slide.shapes.add_table(2, 2, 0, 0, 9, 9).table, [("Team", "Lead"), ("Web", "Ana")])
    data = CategoryChartData()
    data.categories = ["Q1"]
    data.add_series("Sales", [12])
    slide.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 9, 9, data)
    slide.notes_slide.notes_text_frame.text = "Say that it may slip."
    read = saved("a.pptx", deck)
    text = (
        "# Plan\n\n- Beta in April\n\nGrouped\n\n| Team: Web | Lead: Ana |\n| Q1 | Sales: 12 |\n\nSay that it may slip."
    )
    assert (read.parts, read.omission) == ((Part(text, "slide 2", Unit.NONE),), "its hidden slides are not searched")


def test_a_sheet_keeps_its_row_numbers_and_hidden_sheets_are_left_out():
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Q3"
    for row in (["Budget"], [], ["Team", "Share", "Due"], ["Web", 0.125, date(2027, 3, 1)], ["Ops", 9, "=B4"]):
        sheet.append(row)
    sheet["B4"].number_format, sheet["B5"].font = "0.0%", Font(strike=True)
    book.create_sheet("Pay").append(["Ana", 100])
    book["Pay"].sheet_state = "hidden"
    read = saved("a.xlsx", book)
    text = "# Budget\n\n\n| Team: Web | Share: 12.5% | Due: 2027-03-01 |\n| Team: Ops |"
    assert (read.parts, read.omission) == ((Part(text, "Q3", Unit.ROW),), "its hidden sheets are not searched")


def test_a_long_workbook_says_where_reading_stopped(monkeypatch):
    monkeypatch.setattr(sheets, "MOST_ROWS", 3)
    book = openpyxl.Workbook()
    for number in range(9):
        book.active.append(["crate", number])
    assert "nothing after row 3 of the sheet Sheet" in saved("a.xlsx", book).omission


@pytest.mark.parametrize(
    ("value", "code", "expected"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (-84000, "General", "-84000"),
        (2.5, "0", "3"),
        (0.999, "0.0%", "99.9%"),
        (1200, '"£"#,##0.00', "£1,200.00"),
        (1200.5, "#,##0.00\\ [$€-407]", "1,200.50 €"),
        (-1200, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"_);_(@_)', "$(1,200)"),
        (-5, "0;[Red]0", "-5"),
        (2_500_000, '0.0,,"M"', "2.5M"),
        (501, "00000", "00501"),
        (12345, "0.00E+00", "12345"),
        (True, "General", "TRUE"),
        (datetime(2027, 3, 1), "mm-dd-yy", "2027-03-01"),
        (datetime(2027, 3, 1), "mmm-yy", "Mar 2027"),
        (datetime(2027, 3, 1, 9, 30), "d mmmm yyyy h:mm", "1 March 2027 09:30"),
        (time(2), "h:mm", "02:00"),
        (timedelta(hours=36), "[h]:mm", "36:00"),
    ],
)
def test_a_value_is_shown_in_its_cells_format(value, code, expected):
    assert shown(value, code) == expected
