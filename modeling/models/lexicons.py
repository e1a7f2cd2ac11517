from django.db import models

from annotation.models import Project


class LexiconEntry(models.Model):
    """A project's own word on one expression. It overrules the starter lexicon."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="lexicon_entries", db_index=False)
    expression = models.CharField(max_length=200)
    # 1 positive, -1 negative, 0 neither.
    polarity = models.SmallIntegerField()
    note = models.CharField(max_length=200, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "expression"], name="one_lexicon_entry")]
