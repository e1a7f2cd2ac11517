"""What people said about items, and who is working on which."""

from django.db import models
from django.utils import timezone

from annotation.models.people import Annotator, User
from annotation.models.posts import Item
from annotation.models.projects import Label, Project


class Annotation(models.Model):
    """One person's whole answer on one item. A change adds a row; the latest is `current`.

    A row with no label that is not `skipped` is an undo, or a flag that waits for its label.
    """

    class Purpose(models.TextChoices):
        """An answer on a gold item measures the person. It is no vote, nor is one beside a check."""

        VOTE = ""
        PRACTICE = "practice"
        CHECK = "check"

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
    purpose = models.CharField(max_length=10, choices=Purpose, blank=True, default=Purpose.VOTE)
    # False if the labelling screen showed a suggestion or other people's votes, or the item had a ruling.
    blind = models.BooleanField(default=True)
    # The text was blurred at first, which hints that a model takes it for abuse.
    blurred = models.BooleanField(default=False)
    # How long the item was on the screen. Null when imported.
    seconds = models.FloatField(null=True)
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
        indexes = [
            models.Index(fields=["annotator", "-given"], name="annotator_history"),
            models.Index(
                fields=["annotator", "current", "given"], condition=models.Q(flagged=True), name="flags"
            ),
        ]


class Ruling(models.Model):
    """A final label set outright. Rows are only added."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="rulings")
    # None where a ruling was withdrawn.
    label = models.ForeignKey(Label, models.RESTRICT, null=True, related_name="+")
    detail = models.CharField(max_length=20, blank=True, default="")
    previous = models.ForeignKey(Label, models.RESTRICT, null=True, related_name="+")
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)


class Gold(models.Model):
    """An item whose final label is trusted enough to measure people by."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="gold")
    project = models.ForeignKey(Project, models.CASCADE, related_name="gold")
    # In the practice round, with feedback. Otherwise a hidden check.
    practice = models.BooleanField(default=False)
    explanation = models.TextField(blank=True)


class Lease(models.Model):
    """An item held ready in one annotator's browser tab."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="leases", db_index=False)
    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="leases")
    tab = models.CharField(max_length=64)
    expires = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "annotator"], name="one_lease")]
