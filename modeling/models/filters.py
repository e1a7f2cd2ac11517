"""How a project's live filter decides, and who may call it."""

from django.db import models

from annotation.models import Label, Project

POSTS_A_MINUTE = 1_000_000


class FilterSettings(models.Model):
    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="filter_settings")
    # Label ids. Null follows the labels that are marked as abuse.
    held = models.JSONField(null=True)
    watch_only = models.BooleanField(default=False)
    # The share of allowed posts that is queued too, so that misses are measured.
    sample_percent = models.FloatField(default=2)
    # Label ids by a drop-in endpoint's category. One that is left out has its default.
    categories = models.JSONField(default=dict)
    # Also set when a word list changes, which is how other processes learn of that.
    changed = models.DateTimeField(auto_now=True)

    def held_labels(self) -> list[Label]:
        """After a merge, the setting of the label that remains counts."""
        labels = self.project.labels.listed()
        return list(labels.filter(harmful=True) if self.held is None else labels.filter(id__in=self.held))


class ScoringToken(models.Model):
    """Lets a forum score and submit posts in one project, and nothing else."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="scoring_tokens")
    name = models.CharField(max_length=100, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    # The last characters of the secret, to tell tokens apart by.
    ending = models.CharField(max_length=4)
    posts_a_minute = models.PositiveIntegerField(default=POSTS_A_MINUTE)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
