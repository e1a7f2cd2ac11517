"""A comparison's methods, best first."""

from dataclasses import dataclass

from annotation.models import Job
from modeling.models import Comparison, Run


@dataclass(frozen=True)
class Entry:
    job: Job
    run: Run | None

    @property
    def method(self) -> str:
        return self.job.parameters["method"]

    @property
    def macro_f1(self) -> float | None:
        return self.run.figures["macro_f1"] if self.run and self.run.figures else None


@dataclass(frozen=True)
class Leaderboard:
    comparison: Comparison
    entries: list[Entry]

    @property
    def unfinished(self) -> bool:
        return any(entry.job.unfinished for entry in self.entries)

    @property
    def ended(self) -> int:
        return sum(not entry.job.unfinished for entry in self.entries)

    @property
    def best(self) -> Run | None:
        return next((entry.run for entry in self.entries if entry.macro_f1 is not None), None)

    @property
    def cross_validated(self) -> bool:
        runs = [entry.run for entry in self.entries if entry.run]
        return any(run.figures and run.figures["cross_validated"] for run in runs)


def leaderboard(comparison: Comparison) -> Leaderboard:
    jobs = comparison.jobs.select_related("run__project").defer("run__report").order_by("id")
    entries = [Entry(job, getattr(job, "run", None)) for job in jobs]
    entries.sort(key=lambda entry: (entry.macro_f1 is None, -(entry.macro_f1 or 0)))
    return Leaderboard(comparison, entries)
