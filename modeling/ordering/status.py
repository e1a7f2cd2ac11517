"""Where a project's queue stands, for its page and the API."""

from dataclasses import dataclass

from annotation.models import Item, Job, Label, Project
from modeling.models import Run
from modeling.models.ordering import Order, Pick
from modeling.ordering import units
from modeling.ordering.seeds import waiting_seeds
from modeling.ordering.starting import latest_job, order_of
from modeling.runs.activation import active_run

SHOWN = 10


@dataclass(frozen=True)
class Next:
    item: Item
    why: str
    """A `Pick.Why`; "begun" if it waits for further answers, "asked" if a person put it first; else empty."""


@dataclass(frozen=True)
class Status:
    order: str
    label: Label | None
    run: Run | None
    newer_run: Run | None
    positive: list[Label]
    seeds: int
    job: Job | None
    coming: list[Next]

    @property
    def by_model(self) -> bool:
        return self.order in (Order.UNCERTAIN, Order.LIKELIEST)


def status_of(project: Project) -> Status:
    chosen, run, job = order_of(project), active_run(project), latest_job(project)
    newest = project.runs.filter(listed=True).defer("report").first()
    items = list(
        units.in_queue_order(project).exclude(units.held()).select_related("post", "suggestion")[:SHOWN]
    )
    column = units.unit_column(project)
    picks = Pick.objects.filter(project=project, unit__in=[getattr(item, column) for item in items])
    reasons = dict(picks.values_list("unit", "why"))
    return Status(
        chosen.order,
        chosen.label and (chosen.label.merged_into or chosen.label),
        run,
        newest if run and newest and newest.number > run.number else None,
        list(project.labels.filter(id__in=job.result["positive"] if job and job.result else [])),
        waiting_seeds(project).count(),
        job,
        [Next(item, _why(item, reasons.get(getattr(item, column), ""))) for item in items],
    )


def _why(item: Item, picked: str) -> str:
    known: dict[float, str] = {0: "", units.BEGUN: "begun", units.ASKED_FOR: "asked"}
    return known.get(item.priority, picked)
