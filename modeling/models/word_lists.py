from django.db import models

from annotation.models import Label


class WordList(models.Model):
    """Words that mark an item as having this label."""

    label = models.OneToOneField(Label, models.CASCADE, primary_key=True, related_name="word_list")
    words = models.JSONField(default=list)
