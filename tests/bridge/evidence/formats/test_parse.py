"""What holds for every format: decoding, limits, causes, and which files are opened."""

import subprocess
import sys
import zipfile
from io import BytesIO

import pytest

from bridge.evidence.formats import Part, UnreadableError, parse
from bridge.evidence.formats.document import MOST_CHARS
from bridge.evidence.indexing import extraction, sources
from tests.bridge.evidence.conftest import FIXTURES, write

SAMPLES = {
    "acme-contract.docx": ("", "The Acme contract renews on 1 March 2027."),
    "roadmap.pptx": ("slide 1", "- The mobile app beta ships in April 2027."),
    "headcount.xlsx": ("Sheet", "| Team: Platform | Headcount: 11 |"),
    "security-whitepaper.pdf": ("p.1", "| Tier: Silver | RPO: 4 hours | RTO: 8 hours |"),
    "vendors.csv": ("", "| Vendor: Snowflake | Yearly cost: 112.500,00 € | Notice period: 90 days |"),
    "confluence.html": ("", "A postmortem is due within 5 business days of a Sev 1 & goes to the CTO."),
    "mail.eml": ("", "As agreed on the phone this morning, the discount for Wonka Industries is 15 percent – final."),
    "memo.rtf": ("", "The conference budget is 2000 dollars per engineer."),
    "churn.ipynb": ("cell 1", "The churn rate in Q3 was 2.4 percent."),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_each_format_is_read_as_prose(name):
    (part,) = parse(name.upper(), (FIXTURES / "documents" / name).read_bytes()).parts
    assert (part.label, part.text.split("\n")[-1]) == SAMPLES[name]
    assert sources.may_read(name) and sources.form_of(name) is sources.Form.PROSE


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize(
    "text", ["Rent is £1,200.\n", "Budget: €40,000\n", "“Ship it,” said Zoë.\n", "  naïve\t±5 µm\n\n"]
)
def test_a_short_note_is_decoded_and_otherwise_untouched(text, encoding):
    assert parse("a.txt", text.replace("\n", "\r\n").encode(encoding)).parts == (Part(text),)


def test_an_accent_at_the_end_of_a_long_file_is_decoded():
    assert parse("a.py", ("x = 1\n" * 60_000 + "# José").encode()).parts[0].text.endswith("José")


@pytest.mark.parametrize("name", ["a.docx", "a.pptx", "a.xlsx", "a.ipynb", "a.rtf", "a.pdf"])
@pytest.mark.parametrize("content", [b"", b"PK\3\4 hunter2"])
def test_a_damaged_file_is_called_damaged_and_is_not_quoted(name, content):
    with pytest.raises(UnreadableError, match=r"^it is (damaged|not text)") as raised:
        parse(name, content)
    assert "hunter2" not in str(raised.value)


def test_an_encrypted_office_file_is_said_to_need_a_password():
    with pytest.raises(UnreadableError, match="needs a password"):
        parse("a.xlsx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500))


def test_an_archive_that_unpacks_to_too_much_is_refused_unopened():
    with zipfile.ZipFile(content := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(16_000_000))
    with pytest.raises(UnreadableError, match="over 15 MB"):
        parse("a.docx", content.getvalue())


def test_a_long_text_is_cut_at_a_line_and_says_so():
    document = parse("a.html", f"<p>{'bolt ' * 200}end</p>".encode() * 2100)
    (part,) = document.parts
    assert len(part.text) <= MOST_CHARS and part.text.rstrip().endswith("end") and "too long" in document.omission


@pytest.mark.parametrize("suffix", [".doc", ".ppt", ".XLS", ".pages", ".key", ".numbers", ".odt", ".msg"])
def test_a_format_that_is_not_read_names_one_that_is(suffix, tmp_path):
    path = str(write(tmp_path, {f"a{suffix}": "zeppelin"}) / f"a{suffix}")
    extract = extraction.extract(path, tmp_path)
    assert sources.may_read(f"a{suffix}") and not extract.rows and " as ." in extract.file.omission
    assert sources.files_mentioning(["zeppelin"], [path], 5) == []


@pytest.mark.parametrize("name", ["a/~$plan.docx", "Team passwords.xlsx", "passwords.docx", "creds.tsv", "a.key.bak"])
def test_lock_files_and_documents_named_like_secrets_are_passed_over(name):
    assert not sources.may_read(name)


def test_only_small_uncompressed_formats_are_read_while_a_question_waits(tmp_path):
    names = ["a.csv", "a.docx", "a.eml", "a.html", "a.ipynb", "a.pdf", "a.pptx", "a.rtf", "a.xlsx"]
    write(tmp_path, dict.fromkeys(names, "") | {"b.csv": "a,b\n" * 20_000})
    light = [name for name in [*names, "b.csv"] if not sources.is_heavy(str(tmp_path / name))]
    assert light == ["a.csv", "a.eml", "a.html"]


def test_no_library_is_imported_before_its_first_file():
    libraries = {"chardet", "docx", "lxml", "openpyxl", "pptx", "pypdfium2", "striprtf"}
    script = f"import sys, bridge.evidence.indexing.extractors; assert not {libraries} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True, cwd=FIXTURES.parent)
