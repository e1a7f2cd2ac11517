"""Asking for a comparison or a learning curve. Cheap to import: the work is in `entering` and `curving`."""

from collections.abc import Collection, Mapping
from typing import Any

from django.db.models import QuerySet

from annotation.jobs import cancel_job, queue_job
from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Job, Project, User
from modeling.families import family_of
from modeling.methods.method import SEED, Method
from modeling.methods.registry import DEFAULT, find_method, methods_for
from modeling.models import Comparison
from modeling.runs.training import recipe_for

ENTRY = "comparison"
CURVE = "learning-curve"


def comparable(project: Project) -> bool:
    return family_of(project).kind in ("post", "sentence")


def offered_methods(project: Project) -> list[Method]:
    """The quick ones first, so that their figures do not wait for the slow."""
    if not comparable(project):
        raise Refusal("Comparisons and learning curves are for projects that label posts or sentences.")
    return sorted(methods_for(project.item_kind), key=lambda method: bool(method.needs))


def start_comparison(
    project: Project, methods: Collection[str] | None = None, seed: Any = 0, by: User | None = None
) -> Comparison:
    """By default, of every method that is not slow."""
    offered = offered_methods(project)
    if methods is None:
        chosen = {method.name for method in offered if not method.needs}
    else:
        chosen = {find_method(name, project.item_kind).name for name in methods}
    if not chosen:
        raise Refusal("Choose at least one method.")
    recipes = [recipe_for(project, each.name, {SEED.name: seed}) for each in offered if each.name in chosen]
    with locked(project):
        last = project.comparisons.first()
        if last and last.jobs.filter(state__in=Job.UNFINISHED, cancelling=False).exists():
            raise Refusal(
                "Comparison %(number)s is under way. Wait for it, or cancel it.", number=last.number
            )
        comparison = project.comparisons.create(number=last.number + 1 if last else 1)
        comparison.jobs.set([queue_job(project, ENTRY, recipe, by) for recipe in recipes])
    return comparison


def cancel_comparison(comparison: Comparison) -> None:
    """Finished runs stay. The last job goes first, so that none starts in the place of another."""
    for job in comparison.jobs.filter(state__in=Job.UNFINISHED).order_by("-id"):
        cancel_job(job)


def discard_frozen_labels() -> None:
    """A chore of the sweep."""
    for comparison in Comparison.objects.exclude(frozen_file="").exclude(jobs__state__in=Job.UNFINISHED):
        comparison.frozen_file.delete(save=False)
        Comparison.objects.filter(id=comparison.id).update(frozen_file="")


def curves_of(project: Project) -> QuerySet[Job]:
    """A learning curve is the result of its job. Newest first."""
    return project.jobs.filter(kind=CURVE).order_by("-id")


def start_curve(
    project: Project,
    method: str = DEFAULT,
    parameters: Mapping[str, Any] | None = None,
    by: User | None = None,
) -> Job:
    """An equal job that has not ended is returned instead."""
    if method in [each.name for each in offered_methods(project) if not each.learns]:
        raise Refusal("The method %(method)s learns nothing from labels, so it has no curve.", method=method)
    recipe = recipe_for(project, method, parameters)
    with locked(project):
        unfinished = curves_of(project).filter(state__in=Job.UNFINISHED, cancelling=False)
        equal = [job for job in unfinished if job.parameters == recipe]
        return equal[0] if equal else queue_job(project, CURVE, recipe, by)
