"""Decides which values belong to a label, from the label's kind, the value's look and the tie between them."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from sanitize.credentials import shell
from sanitize.credentials.below import below, block, sibling
from sanitize.credentials.beside import beside
from sanitize.credentials.columns import Columns
from sanitize.credentials.labels import Kind, Label, find_labels
from sanitize.credentials.looks import FUNCTION_WORD, MASK, Look
from sanitize.credentials.nearby import answers, nearby
from sanitize.credentials.values import Tie, Value, line_after, line_before

# The lowest `Look` that is masked, for each `Tie` in order: sure, firm, stated, linked, loose, nearby.
_LEAST = {
    Kind.PASSWORD: (Look.NAME, Look.NAME, Look.WORD, Look.MIXED, Look.MIXED, Look.STRONG),
    Kind.SECRET: (Look.NAME, Look.WORD, Look.WORD, Look.MIXED, Look.STRONG, Look.HASH),
    Kind.TOKEN: (Look.NAME, Look.MIXED, Look.MIXED, Look.MIXED, Look.STRONG, Look.HASH),
    Kind.SHORT: (Look.NAME, Look.MIXED, Look.MIXED, Look.STRONG, Look.STRONG, Look.NEVER),
    Kind.PIN: (Look.NAME, Look.STRONG, Look.STRONG, Look.RANDOM, Look.RANDOM, Look.NEVER),
    Kind.KEY: (Look.NAME, Look.HASH, Look.HASH, Look.HASH, Look.RANDOM, Look.NEVER),
    Kind.ID: (Look.NAME, Look.RANDOM, Look.RANDOM, Look.RANDOM, Look.NEVER, Look.NEVER),
}
_DIGITS = re.compile(r"\d{4,12}|\d{3,6}(?:[- ]\d{3,6})+")
_NEVER_IN_A_NAME = re.compile(r"[!#%^]")
_IN_A_SENTENCE = re.compile(r"(?i)\b(?:login|user(?:name)?|my|use)\b")
_SETS = re.compile(r"\b(?:set|SET|setx|setenv|ENV|config|configure)(?: -[\w-]+)* [\w./:@-]*$")


def labelled(text: str, *, certain: bool) -> Iterator[Value]:
    """The values that labels mark as credentials. `certain` leaves out any that could be a command's operand."""
    judge, columns = _Judge(text, certain), Columns(text)
    masked_to = 0
    for label in find_labels(text):
        if label.start < masked_to:
            continue
        yield from (value for column, (value, tie) in columns.under(label) if judge.fits(column.kind, value, tie))
        for value in judge.values_of(label):
            masked_to = value.end if value.start <= label.end + 3 else masked_to
            yield value


def is_credential(kind: Kind, value: Value, tie: Tie) -> bool:
    if kind is Kind.PIN and tie <= Tie.LINKED and _DIGITS.fullmatch(value.text):
        return True
    return value.look >= _LEAST[kind][tie]


class _Judge:
    """Decides, for one text, which of the values around each label are credentials."""

    def __init__(self, text: str, certain: bool) -> None:
        self._text = text
        self._certain = certain
        self._searched_to: dict[Kind, int] = {}
        """By kind, how far the text was searched for nearby values. A label before that point is not searched again."""

    def values_of(self, label: Label) -> Iterator[Value]:
        text = self._text
        for value, tie in chain(beside(text, label), sibling(text, label)):
            if value.text == MASK:
                return
            if accepted := self._accepted(label, value, tie):
                yield accepted
                # Look further after a plain word, which may be only the user's name, or after a plural label.
                if accepted.look > Look.WORD and not label.name.lower().endswith("s"):
                    return
                break
        others = chain(below(text, label), block(text, label))
        if _LEAST[label.kind][Tie.NEARBY] is not Look.NEVER and label.start >= self._searched_to.get(label.kind, 0):
            self._searched_to[label.kind] = label.end + len(line_after(text, label.end)) // 2
            others = chain(others, nearby(text, label), () if self._certain else answers(text, label))
        yield from filter(None, (self._accepted(label, value, tie) for value, tie in others))

    def fits(self, kind: Kind, value: Value, tie: Tie) -> bool:
        is_an_id = self._certain and kind is Kind.KEY and value.look is Look.HASH
        return is_credential(kind, value, tie) and not is_an_id

    def _accepted(self, label: Label, value: Value, tie: Tie) -> Value | None:
        if value.look is Look.NOTHING:
            return None
        before = line_before(self._text, label.start)
        # In `PASSWORD=a b c` and in `eval password="a b"`, a shell would run the second word.
        is_spaced = " " in value.text and self._text.startswith("=", label.end)
        if is_spaced and (shell.may_be_run(self._text, label.start) if value.quoted else self._certain):
            value = value.part(0, value.text.index(" "))
        kind = _kind_in_place(label, before, self._text[label.end : label.end + 1])
        if tie is Tie.LOOSE and _SETS.search(before):
            tie = Tie.LINKED
        if not is_credential(kind, value, tie) or self._is_operand(label, kind, before, value, tie):
            return None
        return value

    def _is_operand(self, label: Label, kind: Kind, before: str, value: Value, tie: Tie) -> bool:
        text, look = self._text, value.look
        if look < Look.RANDOM and text.startswith("=", label.end) and label.name in self._operand_variables:
            return True
        if self._certain and self._names_what_goes(label, kind, value):
            return True
        is_plain = look < Look.HASH and not _NEVER_IN_A_NAME.search(value.text)
        could_be_name = tie >= Tie.LOOSE or (is_plain and (tie is Tie.LINKED or not value.quoted))
        if could_be_name and "\n" not in text[label.end : value.start] and shell.is_operand(text, label.start):
            return self._certain or look < Look.RANDOM or shell.is_removed(text, label.start)
        if tie >= Tie.LOOSE:
            return self._is_loose_operand(label, before, value, tie)
        if label.name == "secret" and look < Look.STRONG and not value.quoted:
            return shell.is_in_command(text, label.start)  # In a command, the value is mostly a secret's name.
        if kind not in (Kind.KEY, Kind.ID) or label.name.isupper() or before.endswith(("?", "&", "'", '"')):
            return False
        # `--key` names an object in a store as often as it gives a key.
        in_command = label.name.startswith("-") or shell.is_in_command(text, label.start)
        return in_command and ((self._certain and look is Look.HASH) or shell.is_removed(text, label.start))

    def _names_what_goes(self, label: Label, kind: Kind, value: Value) -> bool:
        """Whether the value names something about to be deleted. The wearer must see that, so it is not masked."""
        text = self._text
        if "\n" in text[label.end : value.start] or label.name.startswith("-"):
            return False
        if shell.is_operand(text, label.start) and shell.is_removed(text, label.start):
            return True
        is_a_name = (
            value.text.islower() and value.look is not Look.HASH and (kind is not Kind.PASSWORD or "/" in value.text)
        )
        return is_a_name and shell.is_asked_to_go(text, label.start)

    def _is_loose_operand(self, label: Label, before: str, value: Value, tie: Tie) -> bool:
        """A word that merely follows a label is an operand in `kubectl delete secret x` and in `rake secret:x`."""
        text, look = self._text, value.look
        if "\n" in text[label.end : value.start]:
            return self._certain and look < Look.STRONG
        is_telling = label.kind in (Kind.PASSWORD, Kind.SECRET)
        if shell.is_in_command(text, value.start) or before.endswith((".", "/", ":")):
            # Between colons a label is one part of a longer name, such as an ARN.
            if shell.is_removed(text, label.start) or (before.endswith(":") and text.startswith(":", label.end)):
                return True
            if _NEVER_IN_A_NAME.search(value.text) or (is_telling and tie is Tie.LOOSE and look >= Look.HASH):
                return False
            return look < Look.HASH or (self._certain and (look is Look.HASH or value.text.islower()))
        if not self._certain or look is Look.RANDOM or value.quoted or (is_telling and look is Look.HASH):
            return False
        return not (_IN_A_SENTENCE.search(before) or FUNCTION_WORD.search(before)) or look is Look.HASH

    @cached_property
    def _operand_variables(self) -> frozenset[str]:
        return shell.operand_variables(self._text)


def _kind_in_place(label: Label, before: str, following: str) -> Kind:
    """The label's kind in context: a vague name such as `sid` or `pwd` is clear in a URL or a connection string."""
    if following == "=":
        if before.endswith(("?", "&", "&amp;")) and label.kind in (Kind.KEY, Kind.ID):
            return Kind.KEY
        if (label.kind is Kind.SHORT and before.endswith((";", "&", "?"))) or label.name in ("PASS", "SECRET"):
            return Kind.PASSWORD
    if label.name == "login" and following == " ":
        return Kind.KEY
    # In a test runner's output, PASS is followed by the test's name.
    return Kind.ID if label.name == "PASS" else label.kind
