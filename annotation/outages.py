"""Faults of the machine that end by themselves, or once an administrator acts, as opposed to bugs."""

import errno
import shutil
import sqlite3
from dataclasses import dataclass

from django import db
from django.conf import settings

from annotation.messages import Message

# With less than this, SQLite's next transaction may not fit.
LEAST_FREE_BYTES = 2**20
RETRY_SECONDS = 5


@dataclass(frozen=True)
class Outage:
    key: str
    message: Message


DISK_FULL = Outage(
    "disk-full",
    Message("The server's disk is full. Ask its administrator to free some space, then try again."),
)
UNREACHABLE = Outage(
    "database-unreachable",
    Message("The database cannot be reached. Try again in a moment, or tell the server's administrator."),
)
BUSY = Outage("database-busy", Message("Another process is holding the database. Try again in a moment."))
OUTAGES = {outage.key: outage for outage in (DISK_FULL, UNREACHABLE, BUSY)}


def disk_is_full() -> bool:
    return shutil.disk_usage(settings.DATA_DIR).free < LEAST_FREE_BYTES


def disk_problem() -> Message | None:
    """For pages that only read, and so would not notice."""
    return DISK_FULL.message if disk_is_full() else None


def outage_behind(error: BaseException | None) -> Outage | None:
    """Also looks at the errors that led to this one: a failed write is followed by a failed rollback."""
    while error is not None:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            return DISK_FULL
        if isinstance(error, db.Error) and (outage := _of_database(error)):
            return outage
        error = error.__cause__ or error.__context__
    return None


def _of_database(error: db.Error) -> Outage | None:
    driver_error = error.__cause__
    if code := getattr(driver_error, "sqlite_errorcode", None):
        # The low byte is the primary result code.
        match code & 0xFF:
            case sqlite3.SQLITE_FULL:
                return DISK_FULL
            case sqlite3.SQLITE_BUSY:
                return BUSY
            case sqlite3.SQLITE_IOERR | sqlite3.SQLITE_CANTOPEN:
                return DISK_FULL if disk_is_full() else UNREACHABLE
    elif state := getattr(driver_error, "pgcode", None):
        if state == "53100":
            return DISK_FULL
        # A broken connection, a server that stops or starts, and a transaction that was left idle.
        if state.startswith(("08", "57P", "25P03")):
            return UNREACHABLE
    # An error without a state never came from the server.
    elif hasattr(driver_error, "pgcode") and type(error) in (
        db.OperationalError,
        db.InterfaceError,
        db.DatabaseError,
    ):
        return UNREACHABLE
    return None
