"""Times every page, API call and command on a small project and on one with a million posts.

    python -m benchmarks.million FOLDER [--parts calls,start,labelling,commands] [--only REGEX]

FOLDER keeps both installations for the next time. docs/scale.md describes the method.
"""

import argparse
import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.million import live
from benchmarks.million.installation import built, with_django, working_copy

SMALL = 5000
LIVE = {
    "start": live.starting,
    "labelling": live.labelling,
    "commands": live.commands,
    "training": live.training,
}
PARTS = ("calls", *LIVE)


def print_table(*rows: tuple[object, ...]) -> None:
    head, *body = rows
    for row in (head, ("---",) * len(head), *body):
        print("|", " | ".join(map(str, row)), "|")
    print(flush=True)


def walked(data: Path, only: str) -> dict[str, Any]:
    with working_copy(data) as folder:
        with_django(folder / "data", "walking.walk", only, str(folder / "times.json"))
        return dict(json.loads((folder / "times.json").read_text(encoding="utf-8")))


def print_calls(small: dict[str, Any], large: dict[str, Any], by: str) -> None:
    rows = []
    for call in sorted(large, key=lambda call: -large[call]["warm"][by]):
        few, first, warm = small[call]["warm"], large[call]["first"], large[call]["warm"]
        name = f"`{call}`" + f" ({warm['status']:.0f})" * (warm["status"] >= 400)
        times = (f"{1000 * each[by]:,.1f}" for each in (few, first, warm))
        rows.append(
            (name, *times, f"{warm[by] / few[by]:.1f}", f"{few['queries']:.0f}, {warm['queries']:.0f}")
        )
    print_table(("call", "small, ms", "large, first", "large, ms", "large ÷ small", "queries"), *rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--posts", type=int, default=1_000_000)
    parser.add_argument("--parts", default="calls,start,labelling,commands")
    parser.add_argument("--only", default="", metavar="REGEX", help="of the calls, such as 'GET (api-)?gold'")
    parser.add_argument("--processor", action="store_true", help="time the calls by the processor")
    options = parser.parse_args()
    parts, sizes = options.parts.split(","), (SMALL, options.posts)
    if os.environ.get("DATABASE_URL") or not set(parts) <= set(PARTS):
        parser.error(f"It runs on SQLite, and its parts are {', '.join(PARTS)}.")
    installations = [built(options.folder.resolve(), posts) for posts in sizes]
    if "calls" in parts:
        small, large = (walked(data, options.only) for data in installations)
        print_calls(small, large, "processor" if options.processor else "clock")
    rows: list[tuple[str, ...]] = []
    for part, measure in LIVE.items():
        figures = []
        for data, posts in zip(installations, sizes, strict=True) if part in parts else ():
            with working_copy(data) as folder:
                figures.append(list(measure(folder, posts)))
        for (_, few, _), (name, many, unit) in zip(*figures, strict=True):
            rows.append((name, f"{few:,.1f} {unit}", f"{many:,.1f} {unit}", f"{many / few:.1f}"))
    if "start" in parts:
        with TemporaryDirectory() as empty:
            ((_, seconds, _),) = live.starting(Path(empty), 0)
        rows.append(("`miwake serve` on an empty folder", f"{seconds:.1f} s", "", ""))
    if rows:
        print_table(("work", "small", "large", "large ÷ small"), *rows)


main()
