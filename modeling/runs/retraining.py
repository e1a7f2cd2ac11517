"""Retraining after every N new labels."""

from contextlib import suppress

from django.db.models import F

from annotation.jobs import queue_job
from annotation.locking import locked
from annotation.messages import Message, Refusal
from annotation.models import Job, Project
from modeling.methods.parameters import Parameter
from modeling.methods.registry import DEFAULT
from modeling.models import ModelSettings
from modeling.runs.training import KIND, recipe_for

# In a job's parameters: nobody asked for this run, and it takes over if it is no worse.
AUTOMATIC = "automatic"
EVERY = Parameter("N", Message("Retrain after every N new labels"), 0, 0, 1_000_000)


def retrain_every(project: Project) -> int:
    return ModelSettings.objects.filter(project=project).values_list("retrain_every", flat=True).first() or 0


def set_retrain_every(project: Project, labels: int) -> None:
    """0 turns it off."""
    ModelSettings.objects.update_or_create(project=project, defaults={"retrain_every": labels})


def note_labels_seen(project: Project) -> None:
    """Starts the count of new labels again."""
    project.refresh_from_db(fields=["label_changes"])
    ModelSettings.objects.update_or_create(
        project=project, defaults={"label_changes_seen": project.label_changes}
    )


def start_due_runs() -> None:
    """A chore of the sweep. Each run repeats the active model's method and parameters."""
    busy = Job.objects.filter(kind=KIND, state__in=Job.UNFINISHED).values("project")
    due = ModelSettings.objects.filter(
        retrain_every__gt=0, project__label_changes__gte=F("label_changes_seen") + F("retrain_every")
    ).exclude(project__in=busy)
    for settings in due.select_related("project", "active_run"):
        # Noted first, so that a run that is refused, fails or is cancelled waits for N more labels.
        note_labels_seen(settings.project)
        with suppress(Refusal):
            active = settings.active_run
            method, parameters = (
                (active.method, {**active.parameters, "seed": active.seed}) if active else (DEFAULT, {})
            )
            recipe = recipe_for(settings.project, method, parameters)
            with locked(settings.project):
                if not busy.filter(project=settings.project).exists():
                    queue_job(settings.project, KIND, recipe | {AUTOMATIC: True})
