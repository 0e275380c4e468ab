"""Rows that carry their headers, from CSV files, whose rows keep their numbers."""

import pytest

from bridge.evidence.formats import Unit, parse
from bridge.evidence.formats.tables import MOST_ROWS
from sanitize import redact

HOOLI = "| Customer: Hooli | Seats: 45 |"


def rows(text):
    (part,) = parse("a.csv", text.encode()).parts
    assert part.unit is Unit.ROW
    return {number: line for number, line in enumerate(part.text.split("\n"), 1) if line}


@pytest.mark.parametrize("delimiter", [",", ";", "\t", "|", ", "])
def test_any_usual_delimiter_is_found(delimiter):
    assert rows("Customer,Seats\r\nHooli,45".replace(",", delimiter)) == {2: HOOLI}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sep=;\nCustomer;Seats\nHooli;45\n", {2: HOOLI}),
        ('Name,Note,N\nA,"x\ny | z",\nB,,2', {2: "| Name: A | Note: x y / z |", 3: "| Name: B | N: 2 |"}),
        ("Accounts,\n\nCustomer,Seats\n\nHooli,45", {1: "# Accounts", 5: HOOLI}),
        ("By:,Ana,\nA,B,C\n1,2,3", {1: "| By: Ana |", 3: "| A: 1 | B: 2 | C: 3 |"}),
        ("Team,2026,2027\nWeb,4,6", {2: "| Team: Web | 2026: 4 | 2027: 6 |"}),
        (",Q1,Q2\nWeb,4,6", {2: "| Web | Q1: 4 | Q2: 6 |"}),
        (",2026,,2027,\nTeam,Plan,Real,Plan,Real\nWeb,1,,,4", {3: "| Team: Web | 2026 Plan: 1 | 2027 Real: 4 |"}),
        ("Hooli,Sam,45\nGlobex,Lena,120", {1: "| Hooli | Sam | 45 |", 2: "| Globex | Lena | 120 |"}),
        ("Owner,Ana\nSeats,45\nPlan,Pro", {1: "| Owner: Ana |", 2: "| Seats: 45 |", 3: "| Plan: Pro |"}),
        ("Team,Size\nWeb,4\n\nCustomer,Seats\nHooli,45", {2: "| Team: Web | Size: 4 |", 5: HOOLI}),
        ("Customer,Seats\nHooli,45\n\nHooli,45\nHooli,45", {2: HOOLI, 4: HOOLI, 5: HOOLI}),
    ],
    ids="declared quoted title note years corner groups headless keys stacked gap".split(),  # noqa: SIM905
)
def test_a_row_carries_its_own_headers(text, expected):
    assert rows(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Host,Password,Note\ndb,plumtree,x",
        "User,bob\nPassword,plumtree77\nHost,db",
        "Setting,Prod,Note\nPassword,plumtree77,x",
        "Host,Port,Password\ndb,5432,oak7742\n\ndb,5433,plumtree77",
    ],
)
def test_a_secret_is_masked_wherever_its_label_stands(text):
    assert "plumtree" not in redact("\n".join(rows(text).values()))


@pytest.mark.parametrize(
    ("text", "omission"),
    [
        ("a,b\n" + "x,1\n" * MOST_ROWS, "only its first 5,000 rows"),
        ('a,b\nx,1\n"y,2\nz,3\n', "a quote in row 3 is never closed"),
        ("a," * 101 + "\n" + "1," * 101, "only its first 100 columns"),
    ],
    ids=["long", "unclosed", "wide"],
)
def test_what_is_left_out_is_said(text, omission):
    assert omission in parse("a.csv", text.encode()).omission
