"""Finished runs, and which of them a project serves."""

from django.db import models
from django.urls import reverse

from annotation.models import Job, LockedSet, Project, User
from modeling.models.comparisons import Comparison


class Run(models.Model):
    """Exists only once training has succeeded; until then there is just its job."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="runs")
    number = models.PositiveIntegerField()
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="run")
    comparison = models.ForeignKey(Comparison, models.SET_NULL, null=True, related_name="runs")
    # In the project's history. A comparison's run or a repeat is not, until it is activated.
    listed = models.BooleanField(default=True)
    method = models.CharField(max_length=50)
    parameters = models.JSONField(default=dict)
    seed = models.PositiveIntegerField()
    # The classes as they were, in the order of the score columns: [{"id": label id, "key": its key}].
    labels = models.JSONField()
    # `Message`s as JSON: how the rows were split, and what was left out.
    notes = models.JSONField(default=list)
    # `evaluation.metrics.figures`. Never changed afterwards. Null if the run had no labels to be tested on.
    figures = models.JSONField(null=True)
    # What only some methods have to show, such as an induced lexicon, by the name of its section.
    report = models.JSONField(default=dict)
    # One a class, for `decide`: the run's own, and those that a person saved for serving.
    thresholds = models.JSONField()
    saved_thresholds = models.JSONField(null=True)
    predictions_file = models.FileField(upload_to="runs")
    # Runs on sarcasm only: the closed test's predictions, and the items of each pattern and kind (`subsets`).
    closed_predictions_file = models.FileField(upload_to="runs", default="")
    subsets_file = models.FileField(upload_to="runs", default="")
    # Why each wrong answer was given, from the model that gave it.
    reasons_file = models.FileField(upload_to="runs", default="")
    # What the run learnt from and was tested on, for running it again.
    frozen_file = models.FileField(upload_to="runs", default="")
    # The test set that was locked when the labels were frozen.
    locked_set = models.ForeignKey(LockedSet, models.SET_NULL, null=True, related_name="runs")
    # The run whose frozen labels it was made from, by "Run again".
    original = models.ForeignKey("self", models.SET_NULL, null=True, related_name="repeats")
    # How much data it had: items, posts, threads and the like. `labels` has the items of each key.
    counts = models.JSONField(default=dict)
    # Of Python, Miwake and the libraries, by name.
    versions = models.JSONField(default=dict)
    model_file = models.FileField(upload_to="runs")
    seconds = models.FloatField()
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-listed", "-number"]
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_run_number")]

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.project.slug, self.number])


class ModelSettings(models.Model):
    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="model_settings")
    active_run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")
    # Whether the starter polarity lexicon stands under the project's own entries.
    starter_lexicon = models.BooleanField(default=True)
    # Retrain after this many new final labels; 0 turns it off.
    retrain_every = models.PositiveIntegerField(default=0)
    # `Project.label_changes` when a run was last started.
    label_changes_seen = models.BigIntegerField(default=0)
    # Outlives a deleted run, so that no number is given twice.
    last_run_number = models.PositiveIntegerField(default=0)
