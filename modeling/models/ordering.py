"""How a project's queue is ordered."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.models import Label, Project


class Order(models.TextChoices):
    UNCERTAIN = "uncertain", _("Uncertain and varied")
    LIKELIEST = "likeliest", _("Likeliest positive")
    RANDOM = "random", _("Random")
    FILE = "file", _("File order")


class QueueOrder(models.Model):
    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="queue_order")
    order = models.CharField(max_length=10, choices=Order, default=Order.UNCERTAIN)
    # What counts as positive. Null: the labels that mark abuse, or else the rarest.
    label = models.ForeignKey(Label, models.SET_NULL, null=True, related_name="+")

    # The parameters of the last job that was queued. One that fails or is cancelled is not repeated.
    asked = models.JSONField(null=True)
    # A digest of what the items' scores rest on. Empty while they are being replaced.
    scored = models.CharField(max_length=64, blank=True)
    # Whether units wait behind the head, so that it must be dealt again before it runs out.
    more = models.BooleanField(default=False)
    # The units most worth labelling, from which the head is dealt again without scoring everything:
    # {"measure": by what, "worth": [[unit, value], …], "whole": no unit was left out}.
    reserve = models.JSONField(null=True)


class Pick(models.Model):
    """Why a unit was put at the head of the queue. It is kept only if someone reaches it."""

    class Why(models.TextChoices):
        MODEL = "model"
        RANDOM = "random"
        TEST = "test"
        SEED = "seed"

    project = models.ForeignKey(Project, models.CASCADE, related_name="picks", db_index=False)
    # An item's id; where sentences are labelled, their post's, which outlives a new cut.
    unit = models.BigIntegerField()
    why = models.CharField(max_length=10, choices=Why)
    answered = models.BooleanField(default=False)
    # It is in the random sample once this unit, perhaps itself, is labelled. `choosing.deal` says why.
    drawn_with = models.BigIntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "unit"], name="one_pick_a_unit")]
