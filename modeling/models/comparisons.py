from django.db import models
from django.urls import reverse

from annotation.models import Job, Project


class Comparison(models.Model):
    """Several methods trained on the same labels and split, each by a job of its own."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="comparisons")
    number = models.PositiveIntegerField()
    jobs = models.ManyToManyField(Job, related_name="comparisons")
    # Written by the first job to start, and removed once the last has ended.
    frozen_file = models.FileField(upload_to="runs", default="")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_comparison_number")]

    def get_absolute_url(self) -> str:
        return reverse("comparison", args=[self.project.slug, self.number])
