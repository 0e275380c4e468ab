"""Small records that must outlive a restart, such as watches and sends in flight."""

from typing import Generic, TypeVar

from pydantic import TypeAdapter

from bridge.sessions.database import Database

T = TypeVar("T")


class Shelf(Generic[T]):
    """A stored mapping from keys to values of one type, read from memory."""

    def __init__(self, database: Database, name: str, kind: type[T]) -> None:
        self._database = database
        self._name = name
        self._adapter = TypeAdapter(kind)
        rows = database.rows("SELECT key, body FROM notes WHERE shelf = ?", name)
        self._values: dict[str, T] = {key: self._adapter.validate_json(body) for key, body in rows}

    def get(self, key: str) -> T | None:
        return self._values.get(key)

    def items(self) -> list[tuple[str, T]]:
        return list(self._values.items())

    def put(self, key: str, value: T, *, must_last: bool = False) -> None:
        """Unless it `must_last`, a value that the disk has no room for is kept in memory alone."""
        body = self._adapter.dump_json(value).decode()
        write = self._database.write if must_last else self._database.try_write
        write("REPLACE INTO notes VALUES (?, ?, ?)", self._name, key, body)
        self._values[key] = value

    def take(self, key: str) -> T | None:
        """Remove a value. Of several threads that try, one gets it."""
        value = self._values.pop(key, None)
        if value is not None:
            self._database.try_write("DELETE FROM notes WHERE shelf = ? AND key = ?", self._name, key)
        return value
