"""Background work."""

from math import ceil

from django.db import models
from django.utils import timezone

from annotation.models.people import User
from annotation.models.projects import Project


class Job(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    UNFINISHED = (State.QUEUED, State.RUNNING)

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=30)
    parameters = models.JSONField(default=dict)
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    # Run by a command, so no worker may take it over.
    foreground = models.BooleanField(default=False)

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    progress = models.FloatField(default=0)
    # A `Message` as JSON: the current step, or the cause of failure.
    message = models.JSONField(null=True)
    result = models.JSONField(null=True)
    cancelling = models.BooleanField(default=False)

    # Which of the server's places for side-by-side jobs it holds while it runs. Null for other kinds.
    slot = models.PositiveSmallIntegerField(null=True)
    # Also the claim: a process owns the job only while this is the number that it set.
    attempts = models.PositiveSmallIntegerField(default=0)
    # Sweeps since the last heartbeat. Counting sweeps and not seconds lets a laptop sleep.
    missed_beats = models.PositiveIntegerField(default=0)
    created = models.DateTimeField(auto_now_add=True)
    started = models.DateTimeField(null=True)
    finished = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "kind"],
                condition=models.Q(state="running", slot=None),
                name="one_running_job",
            ),
            models.UniqueConstraint(
                fields=["slot"], condition=models.Q(state="running"), name="one_job_a_slot"
            ),
        ]

    @property
    def unfinished(self) -> bool:
        return self.state in self.UNFINISHED

    @property
    def minutes_left(self) -> int | None:
        if self.state != self.State.RUNNING or self.started is None:
            return None
        return minutes_left((timezone.now() - self.started).total_seconds(), self.progress)


def minutes_left(seconds_taken: float, progress: float) -> int | None:
    """None until enough has happened to tell."""
    if seconds_taken < 20 or progress < 0.02:
        return None
    return ceil(seconds_taken * (1 - progress) / progress / 60)


class Pulse(models.Model):
    """When something periodic last happened, shared between processes."""

    name = models.CharField(max_length=30, primary_key=True)
    at = models.DateTimeField()
