"""What consensus and review leave behind."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.models.people import Annotator, User
from annotation.models.posts import Item
from annotation.models.projects import Label, Project


class LabelChange(models.Model):
    """One step in the history of a final label. The label that an item was imported with has no row."""

    class Route(models.TextChoices):
        VOTE = "vote", _("Counted after an answer")
        RULING = "ruling", _("Ruling")
        CLEARED = "cleared", _("Cleared")
        UNDO = "undo", _("Ruling undone")
        IMPORT = "import", _("From a file")
        WORD_LIST = "word-list", _("Word list")
        RELABELLING = "relabelling", _("Sent for relabelling")
        ASIDE = "aside", _("A person's labels were set aside")
        BACK = "back", _("A person's labels were brought back")
        SETTINGS = "settings", _("The overlap settings changed")
        REFIT = "refit", _("The annotators were weighed again")
        MERGE = "merge", _("Labels were merged")
        COPY = "copy", _("Followed its original")
        ORPHANED = "orphaned", _("Parted from its original")

    item = models.ForeignKey(Item, models.CASCADE, related_name="changes")
    # No constraints, for the reason given at `Item.suggestion`.
    label = models.ForeignKey(
        Label, models.RESTRICT, null=True, related_name="+", db_index=False, db_constraint=False
    )
    detail = models.CharField(max_length=20, blank=True, default="")
    previous = models.ForeignKey(
        Label, models.RESTRICT, null=True, related_name="+", db_index=False, db_constraint=False
    )
    previous_detail = models.CharField(max_length=20, blank=True, default="")
    previous_origin = models.CharField(max_length=10, blank=True, default="")
    route = models.CharField(max_length=12, choices=Route)
    # A name, so that it outlives the account. Empty where Miwake acted by itself.
    who = models.TextField(blank=True)
    created = models.DateTimeField(default=timezone.now)
    # A ruling that stands answers the flags of the annotations up to this id.
    heard = models.BigIntegerField(default=0)


class Dispute(models.Model):
    """An item in the review queue. `settle` adds and removes these."""

    class Reason(models.IntegerChoices):
        """In the queue's order."""

        FLAGGED = 1, _("Flagged")
        TIED = 2, _("Tied")
        SPLIT = 3, _("Not unanimous")
        CALLED = 4, _("Another annotator called")

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="dispute")
    project = models.ForeignKey(Project, models.CASCADE, related_name="disputes", db_index=False)
    reason = models.PositiveSmallIntegerField(choices=Reason)
    # Who has it on their screen, and until when.
    reviewer = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    expires = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["project", "reason", "item"], name="review_queue")]


class Copy(models.Model):
    """An exact duplicate. It follows its original unless it has a vote, a ruling or an imported label."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="copy")
    # Never itself a copy.
    original = models.ForeignKey(Item, models.CASCADE, related_name="copies")


class Example(models.Model):
    """A ruled item that annotators are shown with the guidelines."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="example")
    project = models.ForeignKey(Project, models.CASCADE, related_name="examples")
    explanation = models.TextField(blank=True)
    created = models.DateTimeField(default=timezone.now)


class Weight(models.Model):
    """What one person's giving one label says of the true label. `modeling` fits these."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="weights")
    # Both are null in the row that holds the labels' prior.
    annotator = models.ForeignKey(Annotator, models.CASCADE, null=True, related_name="+")
    given = models.ForeignKey(Label, models.CASCADE, null=True, related_name="+")
    # By the true label's id: the log of the chance of this answer.
    logs = models.JSONField()
