"""Model-written samples: no secret in them can be read, and no operand is hidden from approval."""

from pathlib import Path

import pytest

from sanitize import literal
from tests.benchmarks.masking import hides, leaks, read_rows, shown_by

SETS = sorted((Path(__file__).parents[2] / "fixtures/masking").glob("*.jsonl"))


@pytest.mark.parametrize("path", SETS, ids=lambda path: path.stem)
def test_no_labelled_secret_can_be_read(path):
    rows = read_rows(path, "leaks")
    assert rows
    assert [row["text"] for row in rows if any(leaks(row, show) for show in shown_by(row))] == []


@pytest.mark.parametrize("path", SETS, ids=lambda path: path.stem)
def test_no_operand_is_hidden_from_approval(path):
    rows = read_rows(path, "over_masked")
    assert rows
    assert [row["text"] for row in rows if hides(row, literal)] == []
