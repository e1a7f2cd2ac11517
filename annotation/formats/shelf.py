"""What an import remembers of each post, without its memory growing with the file."""

import pickle
import sqlite3
import weakref
from typing import Generic, TypeVar

# Values that stay in memory. Most files are smaller, and never touch the disk.
HELD = 50_000
MARKS = 2**23

Value = TypeVar("Value")


class Shelf(Generic[Value]):
    """Values by 64-bit hash. One that `get` has given out may be changed in place until the next `tidy`."""

    def __init__(self) -> None:
        self.held: dict[int, Value] = {}
        self._disk: sqlite3.Connection | None = None
        # Zero where no key on the disk ends like this, which spares most new keys a query.
        self._marks = bytearray()

    def get(self, key: int) -> Value | None:
        value = self.held.get(key)
        if value is None and self._disk and (value := self.peek(key)) is not None:
            self.held[key] = value
        return value

    def peek(self, key: int) -> Value | None:
        """For reading only."""
        if key in self.held or not (self._disk and self._marks[key % MARKS]):
            return self.held.get(key)
        found = self._disk.execute("SELECT value FROM shelf WHERE key = ?", [key]).fetchone()
        return found and pickle.loads(found[0])

    def tidy(self) -> None:
        """Move the values to the disk if they have become many."""
        if len(self.held) < HELD:
            return
        if not self._disk:
            # With no name, SQLite makes a private file and removes it however the process ends.
            self._disk, self._marks = sqlite3.connect("", check_same_thread=False), bytearray(MARKS)
            weakref.finalize(self, self._disk.close)
            self._disk.execute("PRAGMA journal_mode=OFF")
            self._disk.execute("CREATE TABLE shelf (key INTEGER PRIMARY KEY, value)")
        with self._disk:
            rows = ((key, pickle.dumps(self.held[key])) for key in sorted(self.held))
            self._disk.executemany("INSERT OR REPLACE INTO shelf VALUES (?, ?)", rows)
        for key in self.held:
            self._marks[key % MARKS] = 1
        self.held.clear()
