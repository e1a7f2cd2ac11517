"""What is remembered only by a digest: posts and posters that were erased."""

from django.db import models
from django.urls import reverse

from annotation.models.people import User
from annotation.models.projects import Project


class Erasure(models.Model):
    """The record that a request was carried out. It holds no text and no poster's name."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="erasures")
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    posts = models.PositiveIntegerField()
    masked = models.PositiveIntegerField()
    # The numbers of the runs that read the erased or the masked posts.
    runs = models.JSONField(default=list)
    # The database's file has been written afresh since.
    compacted = models.BooleanField(default=False)

    class Meta:
        ordering = ["-id"]

    def get_absolute_url(self) -> str:
        return reverse("erasure", args=[self.project.slug, self.id])


class Ban(models.Model):
    """A keyed digest of something that must never be imported again."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="bans", db_index=False)
    digest = models.CharField(max_length=32)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "digest"], name="one_ban")]
