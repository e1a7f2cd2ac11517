"""The one folder that holds an installation's state."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    folder = Path(os.environ.get("MIWAKE_DATA_DIR") or user_data_path("miwake", appauthor=False))
    folder = folder.expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    """The installation's own key, made on first use."""
    path = folder / "secret" / "key"
    if not path.exists():
        # Renaming a folder never replaces a filled one, so processes that start together agree on one key.
        with tempfile.TemporaryDirectory(dir=folder) as scratch, suppress(OSError):
            draft = Path(scratch, "secret")
            draft.mkdir(mode=0o700)
            (draft / "key").write_text(secrets.token_urlsafe(50), encoding="utf-8")
            draft.rename(path.parent)
    return path.read_text(encoding="utf-8")
