"""What people said about items, and who is working on which."""

from django.db import models
from django.utils import timezone

from annotation.models.people import Annotator, User
from annotation.models.posts import Item
from annotation.models.projects import Label


class Annotation(models.Model):
    """One person's whole answer on one item. A change adds a row; the latest is `current`.

    A row with no label that is not `skipped` is an undo, or a flag that waits for its label.
    """

    item = models.ForeignKey(Item, models.CASCADE, related_name="annotations")
    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="annotations", db_index=False)
    label = models.ForeignKey(Label, models.RESTRICT, null=True, related_name="annotations")
    # The kind of sarcasm, with the label that has kinds.
    detail = models.CharField(max_length=20, blank=True, default="")
    skipped = models.BooleanField(default=False)
    flagged = models.BooleanField(default=False)
    note = models.TextField(blank=True)
    # False where the row only changes the flag or the note.
    decides = models.BooleanField(default=True)
    guideline_version = models.PositiveIntegerField(default=0)
    current = models.BooleanField(default=True)
    # The sender's name for this answer, by which a resend is recognised. Empty when imported.
    entry = models.CharField(max_length=64, blank=True)
    # When it was given, not when it arrived: this decides which answer is the latest.
    given = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["item", "annotator"], condition=models.Q(current=True), name="one_current_annotation"
            ),
            models.UniqueConstraint(
                fields=["item", "annotator", "entry"], condition=~models.Q(entry=""), name="one_entry"
            ),
        ]
        indexes = [models.Index(fields=["annotator", "-given"], name="annotator_history")]


class Ruling(models.Model):
    """A final label set outright. Rows are only added."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="rulings")
    # None where a ruling was withdrawn.
    label = models.ForeignKey(Label, models.RESTRICT, null=True, related_name="+")
    detail = models.CharField(max_length=20, blank=True, default="")
    previous = models.ForeignKey(Label, models.RESTRICT, null=True, related_name="+")
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)


class Lease(models.Model):
    """An item held ready in one annotator's browser tab."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="leases", db_index=False)
    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="leases")
    tab = models.CharField(max_length=64)
    expires = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "annotator"], name="one_lease")]
