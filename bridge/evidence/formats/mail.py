"""Reads one email: its subject, sender, date and own words, without the earlier messages that it quotes."""

import email
import email.policy
import re
from collections.abc import Iterator
from email.message import EmailMessage

from bridge.evidence.formats.blocks import BULLETS, heading, joined, paragraph
from bridge.evidence.formats.document import Document, Part, Unit
from bridge.evidence.formats.web_page import blocks_of
from bridge.evidence.indexing.sources import UnreadableError, format_of
from bridge.evidence.terms import word_set

_FORWARDED = re.compile(r"fwd?:", re.IGNORECASE)
_EARLIER_MESSAGE = re.compile(r"^(?:-+ ?Original Message ?-+|(?:_{10,}\s+)?From: .*\n+(?:Sent|Date): )", re.MULTILINE)
_QUOTATION = re.compile(r"^(?:On .{5,200}(?:\n.{0,100})?wrote:|>.*)$", re.MULTILINE)
_QUOTE_CLASSES = word_set("gmail_quote yahoo_quoted moz-cite-prefix")
_APPLE_QUOTE = re.compile(r"""<blockquote(?=[^<>]{0,200}type=["']?cite)""", re.IGNORECASE)
_STARTS_BLOCK = re.compile(rf"\s*(?:[-*{BULLETS}] |\d+[.)] |[A-Z][\w ]{{0,20}}: )")
# Mail programs wrap at 70 to 78 columns, so a shorter line was ended by its writer.
_WRAPPED_CHARS = 55


def read(content: bytes) -> Document:
    message = email.message_from_bytes(content.removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default)
    if not (message["from"] or message["subject"]):
        raise UnreadableError("it is not an email: it has no sender or subject")
    if message.get_content_type() in ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"):
        raise UnreadableError("it is encrypted")
    subject, sent = str(message["subject"] or ""), getattr(message["date"], "datetime", None)
    blocks = [
        heading(subject),
        paragraph(f"From: {message['from']}") if message["from"] else "",
        f"Date: {sent.day} {sent:%B %Y}" if sent else "",
        # What was forwarded is the point of the message, and is likely to be in no other file.
        *_body(message, keep_quoted=bool(_FORWARDED.match(subject))),
    ]
    has_documents = any(format_of(each.get_filename() or "") for each in message.walk())
    omission = "its attachments are not searched: save them beside it" if has_documents else None
    return Document((Part(joined(blocks), unit=Unit.NONE),), sent and sent.date(), omission)


def _body(message: EmailMessage, *, keep_quoted: bool) -> Iterator[str]:
    # Only the HTML has the tables, and knows where a paragraph ends.
    if (body := message.get_body(("html", "plain"))) is None:
        return
    text = body.get_content().replace("\r\n", "\n")
    if is_html := body.get_content_subtype() == "html":
        blocks = blocks_of(text) if keep_quoted else blocks_of(_APPLE_QUOTE.sub(r"\g<0> hidden", text), _QUOTE_CLASSES)
        text = "\n".join(blocks)
    if keep_quoted:
        text = re.sub(r"(?m)^[> ]+", "", text)
    else:
        text = _QUOTATION.sub("", _EARLIER_MESSAGE.split(text, maxsplit=1)[0])
    yield from map(paragraph, text.split("\n") if is_html else _unwrapped(text))


def _unwrapped(text: str) -> Iterator[str]:
    lines: list[str] = []
    for line in text.split("\n"):
        if lines and (len(lines[-1]) < _WRAPPED_CHARS or " " not in lines[-1] or _STARTS_BLOCK.match(line)):
            yield " ".join(lines)
            lines = []
        lines.append(line)
    yield " ".join(lines)
