"""Starts Label Studio, doccano and Miwake in turn, gives each the same work, and prints the ratios.

python -m benchmarks.peers --environments FOLDER [--tools doccano miwake]
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import requests

from benchmarks.peers.doccano import Doccano
from benchmarks.peers.files import TEXTS, ordinary_files
from benchmarks.peers.label_studio import LabelStudio
from benchmarks.peers.ours import Miwake
from benchmarks.peers.tool import Tool
from benchmarks.speed import (
    LABELLED,
    forum_posts,
    key_to_next,
    memory_of,
    seconds,
    signed_in_page,
    until_idle,
)

TOOLS: dict[str, type[Tool]] = {"label-studio": LabelStudio, "doccano": Doccano, "miwake": Miwake}
WORD = "野球"
TEAM, TEAM_SECONDS = 8, 15


@dataclass(frozen=True)
class Row:
    work: str
    # Turns a figure into words.
    shown: Callable[[float], str]
    # How many times better than the better peer.
    goal: float
    more_is_better: bool = False


def _time(value: float) -> str:
    return f"{value:.2f} s" if value >= 1 else f"{value * 1000:.1f} ms"


def _size(value: float) -> str:
    return f"{value / 1e6:,.1f} MB" if value >= 1e6 else f"{value / 1e3:.0f} kB"


ROWS = {
    "key": Row("key press to next text, median", _time, 15),
    "save": Row("save a label and get the next item, median", _time, 10),
    "team": Row(f"labels a second, {TEAM} annotators", "{:.1f}".format, 15, more_is_better=True),
    "import": Row("import all posts", _time, 5),
    "export": Row(f"export {LABELLED:,} labelled posts", _time, 10),
    "list": Row("list 30 posts", _time, 5),
    "search": Row(f"search for {WORD}", _time, 5),
    "scripts": Row("JavaScript on the labelling page", _size, 30),
    "memory": Row("memory after the import, all processes", _size, 1),
}
Figures = dict[str, float]


def measure(tool: Tool, processes: Sequence[int]) -> Figures:
    posts, project, figures = forum_posts(), tool.new_project("forum"), {}
    path = tool.file_of(posts)
    until_idle(processes)
    figures["import"] = seconds(lambda: tool.upload(project, path))
    until_idle(processes)
    figures["memory"] = memory_of(processes)
    alone, *team = (tool.annotator(project, number) for number in range(TEAM + 1))
    for label in (alone, *team):
        label()
    figures["save"] = seconds(alone, 60)
    figures["team"] = labels_a_second(team)
    until_idle(processes)
    with signed_in_page(tool.url, tool.session) as (page, scripts):
        tool.open_labelling(page, project)
        figures["key"] = key_to_next(page, tool.text_selector, tool.keys, 20)
        figures["scripts"] = sum(len(script.body()) for script in scripts.values())

    # After labelling, because Label Studio's label stream would take up the saved search.
    until_idle(processes)
    for row, word in (("list", ""), ("search", WORD)):
        listed = tool.lister(project, word)
        texts, total = listed()
        assert len(texts) == 30 and total == sum(word in post["text"] for post in posts), (row, total)
        figures[row] = seconds(listed, 30)

    labelled = tool.new_project("labelled")
    tool.upload(labelled, tool.file_of([post | {"label": "harmless"} for post in posts[:LABELLED]]))
    until_idle(processes)
    counts = []
    figures["export"] = seconds(lambda: counts.append(tool.export(labelled)))
    assert counts == [LABELLED], counts
    figures["files"] = sum(reads(tool, path) for path in ordinary_files(tool.folder))
    return figures


def labels_a_second(team: Sequence[Callable[[], None]]) -> float:
    """A label that the tool answers with an error, such as “database is locked”, does not count."""
    start = time.perf_counter()

    def work(label: Callable[[], None]) -> int:
        saved = 0
        while time.perf_counter() - start < TEAM_SECONDS:
            with suppress(requests.HTTPError):
                label()
                saved += 1
        return saved

    with ThreadPoolExecutor(len(team)) as pool:
        return sum(pool.map(work, team)) / (time.perf_counter() - start)


def reads(tool: Tool, path: Path) -> bool:
    project = tool.new_project(f"file {path.name}")
    tool.upload(project, path)
    return sorted(map(str, tool.lister(project)()[0])) == sorted(TEXTS)


def table(figures: dict[str, Figures]) -> str:
    """Without Miwake or without a peer, there is no ratio."""
    ours, peers = figures.get(Miwake.name), [each for name, each in figures.items() if name != Miwake.name]
    lines = [["work", *figures, "ratio", "goal", "result"], ["---"] * (len(figures) + 4)]
    for key, row in ROWS.items():
        ratio, result = "", ""
        if ours and peers:
            times = min(
                ours[key] / peer[key] if row.more_is_better else peer[key] / ours[key] for peer in peers
            )
            ratio, result = f"{times:.1f}×", "met" if times >= row.goal else "missed"
        shown = [row.shown(each[key]) for each in figures.values()]
        lines.append([row.work, *shown, ratio, f"{row.goal}×", result])
    best = max((peer["files"] for peer in peers), default=0)
    lines.append(
        [
            "7 ordinary Japanese files read without options",
            *(str(each["files"]) for each in figures.values()),
            f"{ours['files'] / best:.1f}×" if ours and best else "",
            "all 7",
            ("met" if ours["files"] == 7 else "missed") if ours else "",
        ]
    )
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--environments",
        type=Path,
        default=Path.home() / ".cache" / "miwake-peers",
        help="where the peers' virtual environments are kept; an absent one is made",
    )
    parser.add_argument("--tools", nargs="+", choices=list(TOOLS), default=list(TOOLS))
    options = parser.parse_args()
    figures = {}
    for name in options.tools:
        with tempfile.TemporaryDirectory() as scratch:
            tool = TOOLS[name](options.environments.resolve(), Path(scratch))
            print(f"Starting {tool.name}", file=sys.stderr)
            with tool.running() as processes:
                figures[tool.name] = measure(tool, processes)
            print(table({tool.name: figures[tool.name]}), file=sys.stderr)
    print(table(figures))


if __name__ == "__main__":
    main()
