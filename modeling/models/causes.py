"""What researchers concluded about errors."""

from django.db import models

from annotation.models import Item, Project, User
from modeling.models.runs import Run

MAX_CAUSE_LENGTH = 60


class CauseTag(models.Model):
    """It belongs to what was predicted, not to a run, so every later run shows it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="cause_tags")
    name = models.CharField(max_length=MAX_CAUSE_LENGTH)
    item = models.ForeignKey(Item, models.CASCADE, null=True, related_name="cause_tags")
    # For a pair run's own case, which is no item: a digest of its posts' ids.
    case = models.CharField(max_length=32, blank=True)
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["item", "name"], name="one_cause_of_an_item"),
            models.UniqueConstraint(
                fields=["project", "case", "name"], condition=models.Q(item=None), name="one_cause_of_a_case"
            ),
        ]


class TextIndex(models.Model):
    """Finds the texts of a run that are most like a given one."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    run = models.OneToOneField(Run, models.CASCADE, related_name="+")
    file = models.FileField(upload_to="runs")
