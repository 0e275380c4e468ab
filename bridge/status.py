"""How far a part that loads in the background has come."""

from enum import StrEnum


class Status(StrEnum):
    OFF = "off"
    LOADING = "loading"
    READY = "ready"
    ERROR = "error"
