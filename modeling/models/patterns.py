from django.db import models

from annotation.models import Project


class ProjectPattern(models.Model):
    """A sarcasm pattern that a project added or, with no `definition`, a built-in one that it switched."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="patterns", db_index=False)
    name = models.CharField(max_length=100)
    definition = models.JSONField(null=True)
    enabled = models.BooleanField(default=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_pattern_name")]
