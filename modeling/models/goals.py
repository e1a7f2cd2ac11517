"""What a project's thresholds should achieve, and what became of its automatic runs."""

from django.db import models

from annotation.models import Label, Project
from modeling.evaluation.goals import Goal
from modeling.models.runs import Run


class KeptGoal(models.Model):
    """Applied to each run that becomes active. Its fields are those of `Goal`."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    label = models.ForeignKey(Label, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10)
    target = models.FloatField()
    share = models.FloatField(null=True)

    @property
    def goal(self) -> Goal:
        return Goal(self.kind, self.target, self.share)

    @property
    def label_today(self) -> Label:
        return self.label.merged_into or self.label


class AppliedGoal(models.Model):
    """Says that a run's saved thresholds came from the goal. Any others were saved by hand."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="+")
    reached = models.BooleanField()


class Decision(models.Model):
    """Whether an automatic run took over from the model that was active when it ended."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="decision")
    # The number of that model's run.
    against = models.PositiveIntegerField(null=True)
    activated = models.BooleanField()
    # A `Message` as JSON.
    reason = models.JSONField()
