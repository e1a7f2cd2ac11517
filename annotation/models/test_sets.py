"""Test sets locked for a paper."""

from django.db import models

from annotation.models.people import User
from annotation.models.projects import Project


class LockedSet(models.Model):
    """Unlocking keeps the row, as a record."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="locked_sets")
    percent = models.PositiveSmallIntegerField()
    seed = models.PositiveIntegerField()
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    # Null while its units are still being written.
    locked = models.DateTimeField(null=True)
    unlocked_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    unlocked = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["project"],
                condition=models.Q(locked__isnull=False, unlocked=None),
                name="one_locked_set",
            )
        ]


class LockedUnit(models.Model):
    """Kept by name, so that it holds later posts too, and a file that is removed and imported again."""

    class Kind(models.TextChoices):
        THREAD = "thread"
        AUTHOR = "author"
        POST = "post"

    locked_set = models.ForeignKey(LockedSet, models.CASCADE, related_name="units", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind)
    # The thread, the author, or the post's imported id.
    name = models.TextField()
    # Of a post: an id names it only within its thread, and its key still does once an import gives it one.
    thread = models.TextField(blank=True)
    post_key = models.BigIntegerField(null=True)

    class Meta:
        indexes = [models.Index(fields=["locked_set", "kind", "name"], name="locked_by_name")]
