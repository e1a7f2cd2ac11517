"""A built data folder, and working copies of it."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

PASSWORD, TOKEN = "a long enough password", "mwk_benchmark"
ANNOTATORS = 20


def with_django(data: Path, function: str, *arguments: object) -> None:
    """Django reads its data folder once, so each folder gets a process of its own."""
    module, _, name = f"benchmarks.million.{function}".rpartition(".")
    program = f"import django; django.setup(); from {module} import {name}; {name}(*{arguments!r})"
    environment = {"MIWAKE_DATA_DIR": str(data), "DJANGO_SETTINGS_MODULE": "config.settings"}
    subprocess.run([sys.executable, "-c", program], env=os.environ | environment, check=True)


def built(folder: Path, posts: int) -> Path:
    data, draft = folder / str(posts), folder / "unfinished"
    if not data.exists():
        print(f"Building {data}", flush=True)
        shutil.rmtree(draft, ignore_errors=True)
        with_django(draft, "building.build", posts)
        draft.rename(data)
    with_django(data, "building.migrate")
    return data


@contextmanager
def working_copy(data: Path) -> Iterator[Path]:
    """A folder with the copy in `data/`, as `Server` wants it."""
    with TemporaryDirectory(dir=data.parent) as scratch:
        shutil.copytree(data, Path(scratch, "data"))
        # Or the first commit would be timed with writing all of it.
        os.sync()
        yield Path(scratch)
