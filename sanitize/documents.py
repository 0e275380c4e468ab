"""Masks a JSON value, in which a secret's label is a key or a neighbour and not part of the same string."""

from typing import Any

from sanitize.credentials.labelled import is_credential
from sanitize.credentials.labels import Kind, kind_of
from sanitize.credentials.looks import MASK
from sanitize.credentials.values import Tie, Value
from sanitize.masking import redact

_NAMING_KEYS = ("name", "key")


def redact_json(value: Any) -> Any:
    """A copy with its secrets masked. Keys, numbers and shape stay, so it still fits the model that it came from."""
    return _masked(value, None, Tie.FIRM)


def _masked(value: Any, kind: Kind | None, tie: Tie) -> Any:
    match value:
        case str():
            # The bridge's own records hold digests and ids under such keys as `key` and `session_id`.
            is_telling = kind not in (Kind.KEY, Kind.ID)
            if kind and is_credential(kind, Value(0, len(value), value, quoted=True), tie if is_telling else Tie.LOOSE):
                return MASK
            return redact(value)
        case list() | tuple():
            flagged = zip([None, *map(_flag_kind, value)], value, strict=False)
            return [_masked(item, flag or kind, Tie.FIRM if flag else tie) for flag, item in flagged]
        case dict():
            return {key: _field(value, str(key), item, kind) for key, item in value.items()}
    return value


def _field(record: dict[Any, Any], key: str, item: Any, outer: Kind | None) -> Any:
    if key.lower() == "value":
        names = (name for field, name in record.items() if str(field).lower() in _NAMING_KEYS and isinstance(name, str))
        return _masked(item, next(filter(None, (kind_of(name[-80:]) for name in names)), outer), Tie.FIRM)
    if kind := kind_of(key[-80:]):
        return _masked(item, kind, Tie.FIRM)
    return _masked(item, outer, Tie.NEARBY)


def _flag_kind(item: Any) -> Kind | None:
    is_flag = isinstance(item, str) and item.startswith("--") and "=" not in item
    return kind_of(item[-80:]) if is_flag else None
