"""The one folder that holds an installation's state."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

KEY_FILE = Path("secret/key")
OWN_ENTRIES = (
    *("miwake.sqlite3*", "broker.sqlite3*", "secret", "files", "before-upgrade"),
    *("migrate.lock", "in-use.lock", "serve.lock", "serve.txt", "worker.alive"),
)


def data_folder() -> Path:
    folder = Path(os.environ.get("MIWAKE_DATA_DIR") or user_data_path("miwake", appauthor=False))
    folder = writable(folder, "MIWAKE_DATA_DIR")
    make_private(folder)
    return folder


def writable(folder: Path, variable: str) -> Path:
    """Made if need be. Nothing is written to try it, so that a full disk can still be read from."""
    folder = folder.expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        cause = None if os.access(folder, os.R_OK | os.W_OK | os.X_OK) else "Permission denied"
    except OSError as error:
        cause = error.strerror
    if cause:
        raise ImproperlyConfigured(
            f"Cannot write to the folder {folder} ({cause}). Mend it, or set {variable}."
        )
    return folder


def make_private(folder: Path) -> None:
    """For a folder that was made by hand, or copied. One that holds other things too keeps its own mode."""
    # Windows has no such modes, and a user's folders are private there.
    if os.name != "posix":
        return
    entries = list(folder.iterdir())
    own = [entry for entry in entries if any(map(entry.match, OWN_ENTRIES))]
    if len(own) == len(entries):
        _close(folder)
    for entry in own:
        if _close(entry):
            for inner in entry.rglob("*"):
                _close(inner)


def _close(path: Path) -> bool:
    """Whether it was open to others. A volume may belong to another user, and a file may just have gone."""
    with suppress(OSError):
        if (mode := path.stat().st_mode) & 0o077 and not path.is_symlink():
            path.chmod(mode & 0o7700)
            return True
    return False


def secret_key(folder: Path) -> str:
    """The installation's own key, made on first use."""
    path = folder / KEY_FILE
    if not path.exists():
        # Renaming a folder never replaces a filled one, so processes that start together agree on one key.
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            draft = Path(scratch, KEY_FILE.parent)
            draft.mkdir(mode=0o700)
            with (draft / KEY_FILE.name).open("w", encoding="utf-8") as file:
                file.write(secrets.token_urlsafe(50))
                file.flush()
                os.fsync(file.fileno())
            with suppress(OSError):
                draft.rename(path.parent)
    return path.read_text(encoding="utf-8")
