"""Posts that a forum submitted, and what became of them."""

from uuid import uuid4

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.models import Post, Project, Source, User

WAITING = models.Q(reason__isnull=False, ruling="")


class Inlet(models.Model):
    """Submitted posts share one source, so that they are exported, erased and removed as a file's are."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    source = models.OneToOneField(Source, models.CASCADE, related_name="+")


class Submission(models.Model):
    """One text of one of the forum's posts. An edit is another submission, with the next revision."""

    class Reason(models.IntegerChoices):
        """Why a moderator gets it, in the queue's order."""

        HELD = 1, _("Held posts")
        WATCHED = 2, _("Would be held")
        SAMPLED = 3, _("Spot checks")

    class Action(models.TextChoices):
        RESTORE = "restore"
        DELETE = "delete"

    project = models.ForeignKey(Project, models.CASCADE, related_name="submissions", db_index=False)
    post = models.ForeignKey(Post, models.CASCADE, related_name="submissions")
    # Digests: of the thread and the id, and of the text.
    name = models.CharField(max_length=32)
    wording = models.CharField(max_length=32)
    revision = models.PositiveIntegerField()
    # The `Screening` as JSON, which a resend gets again.
    answer = models.TextField()
    created = models.DateTimeField(default=timezone.now)
    # False while an unfinished import keeps its items from being made.
    placed = models.BooleanField(default=False)

    reason = models.PositiveSmallIntegerField(choices=Reason, null=True)
    # Of being drawn as a spot check.
    chance = models.FloatField(default=0)
    # Who has it on their screen, and until when.
    reviewer = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+", db_index=False)
    expires = models.DateTimeField(null=True)

    ruling = models.CharField(max_length=10, choices=Action, blank=True, default="")
    ruled = models.DateTimeField(null=True)
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+", db_index=False)
    # [start, end, label id] of each part that the ruling labelled.
    labels = models.JSONField(null=True)
    # [item id, label change id] of each, by which it is undone.
    changes = models.JSONField(null=True)
    # The ruling found what the filter is there to hold. Deleted spam is not that.
    abuse = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name", "wording"], name="one_submission")]
        indexes = [
            models.Index(fields=["project", "wording", "id"], name="submission_by_text"),
            models.Index(fields=["project", "id"], condition=models.Q(placed=False), name="unplaced"),
            # With `ruling`, so that SQLite counts the queue from the index alone.
            models.Index(
                fields=["project", "reason", "id", "ruling"], condition=WAITING, name="moderation_queue"
            ),
            models.Index(fields=["reviewer"], condition=models.Q(reviewer__isnull=False), name="on_a_screen"),
            models.Index(
                fields=["project", "ruled"], condition=models.Q(ruled__isnull=False), name="ruled_submissions"
            ),
        ]


class Event(models.Model):
    """A ruling, or its undoing, as the forum is told it. It holds no text, and outlives a removed source.

    Add one only inside `locked`: a project's ids then become visible in order, so a cursor skips none.
    """

    project = models.ForeignKey(Project, models.CASCADE, related_name="events", db_index=False)
    uid = models.UUIDField(default=uuid4)
    type = models.CharField(max_length=20)
    submission = models.BigIntegerField(db_index=True)
    data = models.JSONField()
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["project", "id"], name="feed")]


class Traffic(models.Model):
    """Submitted posts, counted as they come, so that the monitor never reads a million rows."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="traffic", db_index=False)
    # Since 1970.
    hour = models.IntegerField()
    # Its number. 0 where no model decided.
    run = models.IntegerField()
    # Which tenth of the scale the risk is in.
    band = models.PositiveSmallIntegerField()
    posts = models.BigIntegerField()
    held = models.BigIntegerField()
    # Would have been held outside watch-only mode.
    watched = models.BigIntegerField()
    risk = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "hour", "run", "band"], name="one_count")]


class Webhook(models.Model):
    """Events are sent one at a time and in order, so one cursor says what has been delivered."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    url = models.TextField()
    # Signing needs it as it is, so it cannot be hashed.
    secret = models.CharField(max_length=100)
    cursor = models.BigIntegerField()
    delivered = models.DateTimeField(null=True)
    # In a row, and the last one's `Message` as JSON.
    failures = models.PositiveIntegerField(default=0)
    problem = models.JSONField(null=True)
    # Null once the receiver has asked for no more.
    due = models.DateTimeField(null=True, default=timezone.now)
