"""How code and configuration are cut."""

import pytest

from bridge.evidence.cutting.chunks import Kind
from bridge.evidence.cutting.code import cut_code


def cut(text, **options):
    return list(cut_code(text.split("\n"), **{"is_config": False, "is_minor": False} | options))


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("# Seconds to wait.\nTIMEOUT = 8", "TIMEOUT = 8\nSeconds to wait."),
        ('TIMEOUT = 8\n"""Seconds to wait."""', "TIMEOUT = 8\nSeconds to wait."),
        (
            "const (\n\t// Seconds to wait.\n\tTimeout = 8 * time.Second\n)",
            "Timeout = 8 * time.Second\nSeconds to wait.",
        ),
        ("/** Seconds to wait. */\nstatic final int TIMEOUT = 8;", "static final int TIMEOUT = 8\nSeconds to wait."),
        ("#define TIMEOUT 8", "#define TIMEOUT 8"),
        ("CODES = [\n    408,\n    503,\n]", "CODES = [ 408, 503, ]"),
    ],
)
def test_a_value_stays_with_its_name_and_comment(code, text):
    assert [chunk.text for chunk in cut(code) if chunk.kind is Kind.SETTING] == [text]


@pytest.mark.parametrize(
    ("code", "signature"),
    [
        ("// Does it.\nfunc (w *Worker) Drain(n int) error {\n\treturn nil\n}", "func (w *Worker) Drain(n int) error"),
        ("/// Does it.\n#[inline]\npub fn split(id: u32) -> Shard {\n}", "pub fn split(id: u32) -> Shard"),
        ("/**\n * Does it.\n */\nexport const format = (x: Bill) => {\n}", "export const format = (x: Bill) =>"),
        ("/* Does it. */\nstatic int blink(int times)\n{\n}", "static int blink(int times)"),
        ("# Does it.\ndef mail(user)\nend", "def mail(user)"),
        ('@cache\ndef load(\n    path,\n):\n    """Does it."""', "def load( path, )"),
    ],
)
def test_a_signature_stays_with_its_description(code, signature):
    first = cut(code)[0]
    assert (first.kind, first.text) == (Kind.DEFINITION, f"{signature}\nDoes it.")


def test_a_documented_default_stays_with_its_field():
    (_, field) = cut("type Retry = {\n\t/**\n\tHow often to try.\n\n\t@default 2\n\t*/\n\tlimit?: number;\n};")
    assert (field.scope, field.text) == (("Retry",), "How often to try.\n@default 2\nlimit?: number")


def test_a_setting_knows_its_table_or_its_outer_keys():
    assert [(each.scope, each.text) for each in cut("[cache]\nttl = 300\n[db]\nttl = 5", is_config=True)] == [
        (("cache",), "ttl = 300"),
        (("db",), "ttl = 5"),
    ]
    assert cut("web:\n  limits:\n    memory: 2Gi", is_config=True)[-1].scope == ("web", "limits")


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("go 1.25.0", "go"),
        ("\tgithub.com/aws/smithy-go/v2 v2.1.0", "github.com/aws/smithy-go/v2"),
        ('gem "rack", "~> 3.0"', "rack"),
    ],
)
def test_a_requirement_is_named_after_what_it_requires(line, name):
    assert [chunk.defines for chunk in cut(line, is_config=True)] == [name]


def test_code_that_is_commented_out_is_left_out():
    assert [chunk.text for chunk in cut("# TIMEOUT = 30\n// retry(3);\nTIMEOUT = 8")] == ["TIMEOUT = 8"]


def test_a_test_s_values_are_no_settings():
    assert [chunk.kind for chunk in cut("TIMEOUT = 1\nRETRIES = 2", is_minor=True)] == [Kind.CODE]
