"""Which runs a run can be set against. Cheap to import."""

from django.db.models import QuerySet

from annotation.messages import Refusal
from modeling.models import Run
from modeling.runs.activation import active_run
from modeling.runs.results import require_figures

# Items whose label changed between the runs are left out, or judged by the one run's labels.
JUDGED_BY = ("unchanged", "later", "earlier")
LISTS = ("broken", "fixed", "relabelled")


def rivals(run: Run) -> QuerySet[Run]:
    return run.project.runs.filter(figures__isnull=False).exclude(id=run.id).order_by("-number")


def rival(run: Run, number: str = "") -> Run:
    """By default the active model, else the run before, else any."""
    require_figures(run)
    others = rivals(run)
    if number:
        found = number.isascii() and number.isdigit() and len(number) < 10 and others.filter(number=number)
        if not found:
            raise Refusal("There is no other tested run with the number “%(number)s”.", number=number[:20])
        return found[0]
    active = active_run(run.project)
    if active and active != run and active.figures:
        return active
    if other := others.filter(listed=True, number__lt=run.number).first() or others.first():
        return other
    raise Refusal("There is no other run to compare this one with yet. Retrain, then come back.")
