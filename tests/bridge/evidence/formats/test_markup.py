"""HTML, email, notebooks and RTF."""

import json
from datetime import date
from email.message import EmailMessage

import pytest

from bridge.evidence.formats import parse


def lines(name, content):
    parts = parse(name, content if isinstance(content, bytes) else content.encode()).parts
    return [line for part in parts for line in part.text.split("\n") if line]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<nav>Home</nav><script>x</script><!-- old --><p hidden>y</p>A <del>9</del><b>5</b>&lt;6", ["A 5<6"]),
        (
            "<title>T</title><h2>H<a class=headerlink>#</a></h2><ul><li><p>a</p><li>b</ul>",
            ["# T", "## H", "- a", "- b"],
        ),
        (
            "<table><tr><th>A<th>B<tr><td rowspan=2>x<td><p>y<p>z<tr><td>w</table>end",
            ["| A: x | B: y z |", "| A: x | B: w |", "end"],
        ),
        ("<table><tr><th>Owner<td>Ana<tr><th>Deputy<td>Sam</table>", ["| Owner: Ana |", "| Deputy: Sam |"]),
        ("<table role=presentation><tr><td>One<td>Two</table>", ["One", "Two"]),
        ("{% extends 'a' %}<title>App</title><div id=root></div>{# note #}", []),
        ("<?xml version='1.0' encoding='latin-1'?><p>Zoë", ["Zoë"]),
        ("<div>" * 1000 + "Deep", ["Deep"]),
        ("<!-- only -->", []),
    ],
    ids="unseen structure table keys layout template declaration nested empty".split(),  # noqa: SIM905
)
def test_html_gives_only_what_the_page_says(markup, expected):
    assert lines("a.html", markup) == expected


def mail(body, subject="Re: Price", subtype="plain"):
    message = EmailMessage()
    message["Subject"], message["From"], message["Date"] = subject, "Zoë <z@example.com>", "3 Nov 2026 09:00 +0100"
    message.set_content(body, subtype=subtype)
    return message


@pytest.mark.parametrize(
    ("body", "subtype"),
    [
        ("It is 15.\n\nOn Monday, Kim <k@example.com>\nwrote:\n> Is it 20?", "plain"),
        ("It is 15.\n\n-----Original Message-----\nIs it 20?", "plain"),
        ("<p>It is 15.</p><p><b>From:</b> Kim<br><b>Sent:</b> Monday</p><p>Is it 20?</p>", "html"),
        ("It is 15.<div class=gmail_quote>Is it 20?</div>", "html"),
        ('It is 15.<blockquote type="cite">Is it 20?</blockquote>', "html"),
    ],
)
def test_a_reply_leaves_out_the_earlier_messages(body, subtype):
    expected = ["# Re: Price", "From: Zoë <z@example.com>", "Date: 3 November 2026", "It is 15."]
    assert lines("a.eml", bytes(mail(body, subtype=subtype))) == expected


def test_a_forwarded_message_is_kept_and_unwrapped():
    first = "The discount that we agreed on the phone this morning comes to"
    assert lines("a.eml", bytes(mail(f"> {first}\n> 15 percent.", "Fwd: Price")))[-1] == f"{first} 15 percent."


def test_an_email_states_its_date_and_that_attached_documents_are_not_read():
    message = mail("See the terms.")
    message.add_attachment(b"%PDF", "application", "pdf", filename="terms.pdf")
    read = parse("a.eml", bytes(message))
    assert read.written == date(2026, 11, 3) and "attachments" in read.omission


def test_a_notebook_gives_prose_code_and_short_outputs_by_cell():
    outputs = [
        {"name": "stdout", "text": ["\x1b[1mchurn 2.4\x1b[0m\n"]},
        {"name": "stdout", "text": "epoch\n" * 999},
        {"name": "stderr", "text": "Warning"},
        {"data": {"image/png": "AAAA", "text/plain": "<Figure size 640x480>"}},
        {"data": {"text/html": "<table><tr><th>Plan<th>Rate<tr><td>Pro<td>2</table>", "text/plain": "Plan Rate"}},
    ]
    cells = [
        {"cell_type": "markdown", "source": ["# Churn\n", "It is ~~3~~ **2.4**."]},
        {"cell_type": "code", "source": "if x:\n    show(\ud83d)", "outputs": outputs},
    ]
    parts = parse("a.ipynb", json.dumps({"cells": cells}).encode()).parts
    assert [(part.label, part.is_code, part.text) for part in parts] == [
        ("cell 1", False, "# Churn\n\nIt is 2.4."),
        ("cell 2", True, "if x:\n    show(\ufffd)"),
        ("cell 2", False, "churn 2.4\n\n| Plan: Pro | Rate: 2 |"),
    ]


def test_rtf_keeps_headings_and_tables_and_drops_struck_text():
    source = r"""{\rtf1\ansi\ansicpg1252\pard\outlinelevel1 Fees\par
\pard It is {\deleted 7}\strike 9\strike0 \'a35 at {\field{\*\fldinst{HYPERLINK "x"}}{\fldrslt Z\u252?rich}}.\par
\pard\intbl Tier\cell Zone\cell Fee\cell\row\pard\intbl Gold\par plus\cell EU\cell 5\cell\row\pard End}"""
    assert lines("a.rtf", source) == [
        "## Fees",
        "It is £5 at Zürich.",
        "| Tier: Gold plus | Zone: EU | Fee: 5 |",
        "End",
    ]
