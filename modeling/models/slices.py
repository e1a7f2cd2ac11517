"""What is kept of a run's weak slices."""

from django.db import models

from annotation.models import Project
from modeling.models.runs import Run


class SliceSearch(models.Model):
    """Exists once the search has ended. It holds ids and names, never a post's text."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="slice_searches")
    run = models.OneToOneField(Run, models.CASCADE, related_name="+")
    # How many slices of each kind were tried.
    tried = models.JSONField()
    # The weak ones, worst first, as `slices.searching` describes them.
    found = models.JSONField()
    # The ids in each weak slice, under its key.
    members_file = models.FileField(upload_to="runs")
