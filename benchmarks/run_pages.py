"""Times every review page at 100,000 predictions through a real server, and the slider in Chromium.

    python -m benchmarks.run_pages [--size 100000] [--folder KEPT] [--only TEXT]

`benchmarks.large_runs` makes the runs. Add other pages to `PAGES`.
"""

import argparse
import os
import shutil
import statistics
import tempfile
import time
from pathlib import Path

import django
import numpy as np
import psutil
import requests
from playwright.sync_api import Page, sync_playwright

from benchmarks.large_runs import add_runs, drawn_scores, follow_up, import_and_train
from tests.server import PASSWORD, USERNAME, Server

RUN, PAIRS = "/p/forum/runs/1/", "/p/pairs/runs/2/"
ERRORS = RUN + "items/?outcome=wrong"
PAGES = {
    "Figures": RUN,
    "The slider's data": "/api/projects/forum/runs/1/curves/",
    "The history": "/p/forum/runs/",
    "All tested items": RUN + "items/",
    "All tested items, by a column": RUN + "items/?column=board&value=b1",
    "Errors": ERRORS,
    "Errors with a common letter": ERRORS + "&q=い",
    "Errors of a thread": ERRORS + "&thread=t7",
    "Errors by a column": ERRORS + "&column=board&value=b1",
    "Errors by score": ERRORS + "&low=0.6&high=0.9",
    "Errors by cause": ERRORS + "&cause=irony",
    "Errors not reviewed": ERRORS + "&reviewed=no",
    "Similar items": RUN + "errors/500/similar/",
    "Try it": RUN + "try/?from=500",
    "Weak slices": RUN + "slices/",
    "Likely wrong labels": RUN + "suspects/",
    "Choose a threshold": RUN + "goal/?kind=precision&precision=0.8&share=2",
    "Choose a threshold, with a test set": "/p/forum/runs/3/goal/?kind=budget&budget=50",
    "Compare two runs": RUN + "against/?run=2",
    "Compare two runs, page 50 of the fixed": RUN + "against/?run=2&labels=later&show=fixed&page=50",
    "Take it away": RUN + "take/",
    **{f"`{name}`": f"{RUN}take/{name}" for name in ("tables.tex", "roc.svg", "report.html")},
    "`predictions.csv`, streamed": RUN + "take/predictions.csv",
    "The preview of a test set": "/p/forum/settings/test-set/",
    "Pairs: figures": PAIRS,
    "Pairs: the slider's data": "/api/projects/pairs/runs/2/curves/",
    "Pairs: errors": PAIRS + "items/?outcome=wrong",
    "Pairs: choose a threshold": PAIRS + "goal/",
    "Pairs: compare two runs": PAIRS + "against/",
}
REPEATS = 5
FRAME = 1000 / 60

# Each stop in turn, one a frame.
DRAG = """async (slider) => {
  for (let stop = 0; stop <= slider.max; stop++) {
    slider.value = stop;
    slider.dispatchEvent(new Event("input"));
    await new Promise(requestAnimationFrame);
  }
  return Number(slider.max) + 1;
}"""


def timed(session: requests.Session, server: Server, address: str) -> tuple[float, float]:
    """Milliseconds by the clock, and of the server's processor."""
    process = psutil.Process(server.process.pid)
    used, start = sum(process.cpu_times()[:2]), time.perf_counter()
    session.get(server.url + address).raise_for_status()
    return 1000 * (time.perf_counter() - start), 1000 * (sum(process.cpu_times()[:2]) - used)


def plain_curve(size: int) -> float:
    """Milliseconds that scikit-learn takes for one precision-recall curve."""
    from sklearn.metrics import precision_recall_curve

    positive = np.random.default_rng(0).random(size) < 0.1
    scores, start = drawn_scores(positive, 1), time.process_time()
    for _ in range(REPEATS):
        precision_recall_curve(positive, scores)
    return 1000 * (time.process_time() - start) / REPEATS


def slider_step(page: Page) -> float:
    """Milliseconds of the browser's main thread: script, style, layout and paint."""
    page.wait_for_selector("#chart-roc.drawn", timeout=120_000)
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def used() -> float:
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "TaskDuration")

    before = used()
    steps = page.locator("#threshold").evaluate(DRAG)
    return 1000 * (used() - before) / steps


def measure(server: Server, size: int, only: str) -> None:
    baseline, session = plain_curve(size), requests.Session()
    session.trust_env = False
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"{server.url}/sign-in/")
        page.fill("[name=username]", USERNAME)
        page.fill("[name=password]", PASSWORD)
        page.click("main button.primary")
        page.wait_for_selector("form[action='/sign-out/']")
        session.cookies.update({each["name"]: each["value"] for each in page.context.cookies()})

        print(f"Baseline: one precision-recall curve by scikit-learn, {baseline:.0f} ms of processor.\n")
        print("| page | clock, ms | processor, first | processor, later | ÷ baseline |")
        print("| --- | --- | --- | --- | --- |")
        for name, address in PAGES.items():
            if only not in address:
                continue
            clock, used = zip(*(timed(session, server, address) for _ in range(REPEATS + 1)), strict=True)
            median, mean = statistics.median(clock[1:]), statistics.mean(used[1:])
            print(f"| {name} | {median:.0f} | {used[0]:.0f} | {mean:.0f} | {mean / baseline:.1f} |")

        page.goto(server.url + RUN)
        step = slider_step(page)
        print(f"\nA step of the slider: {step:.1f} ms of processor, or {step / FRAME:.2f} of a frame.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=100_000)
    parser.add_argument("--folder", type=Path, help="keep the data here, and use it again next time")
    parser.add_argument("--only", default="", help="time the pages whose address holds this")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        server = Server(options.folder or temporary)
        server.folder.mkdir(parents=True, exist_ok=True)
        if built := (server.folder / "data").exists():
            server.first_link = ""
        with server:
            if not built:
                server.session()
                import_and_train(server, options.size)
                os.environ.update(server.environment, DJANGO_SETTINGS_MODULE="config.settings")
                django.setup()
                add_runs(options.size)
                for job, seconds in follow_up().items():
                    print(f"{job}: {seconds:.1f} s of processor.")
            measure(server, options.size, options.only)


if __name__ == "__main__":
    main()
