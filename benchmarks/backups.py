"""Times `backup` and `restore` by their commands' processor time, beside an export of one project.

python -m benchmarks.backups DATA_FOLDER [--project forum]

The folder, which must use SQLite, is copied first. With DATABASE_URL, the backup is also moved to PostgreSQL.
"""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from tests.server import Server


def timed(server: Server, *arguments: object) -> tuple[float, float, float]:
    """Processor seconds, seconds by the clock, and the peak of memory in MB."""
    started = time.monotonic()
    command = [*server.program, *map(str, arguments)]
    process = subprocess.Popen(command, env=server.environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_utime + usage.ru_stime, time.monotonic() - started, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--project", default="forum")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder, archive = Path(scratch), Path(scratch, "backup.zip")
        source = Server(folder / "source", DATABASE_URL="")
        shutil.copytree(given.folder, source.folder / "data")
        source.command("account")
        steps = [
            ("`export`", source, "export", "--project", given.project),
            ("`backup`, SQLite", source, "backup", archive),
            ("`restore`, SQLite", Server(folder / "sqlite", DATABASE_URL=""), "restore", archive),
        ]
        if os.environ.get("DATABASE_URL"):
            moved = Server(folder / "postgresql")
            steps += [
                ("`restore`, PostgreSQL", moved, "restore", archive),
                ("`backup`, PostgreSQL", moved, "backup", folder / "moved.zip"),
            ]
        baseline = 0.0
        for name, *command in steps:
            seconds, clock, memory = timed(*command)
            baseline = baseline or seconds
            print(
                f"| {name} | {seconds:.0f} s | {seconds / baseline:.1f} | {clock:.0f} s | {memory:.0f} MB |"
            )
        for path in (archive, *folder.glob("*/data/miwake.sqlite3")):
            print(f"{path.relative_to(folder)}: {path.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
