"""What belongs to one person's desk: how much abuse they choose to see, and their place in the queue."""

from django.db import models

from annotation.models.people import Annotator, User


class Exposure(models.Model):
    """Holds in all of a person's projects. Nobody else is shown it."""

    class Blur(models.TextChoices):
        NOTHING = "nothing"
        LIKELY = "likely"
        EVERYTHING = "everything"

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="exposure")
    notice_read = models.BooleanField(default=False)
    blur = models.CharField(max_length=10, choices=Blur, default=Blur.NOTHING)
    masked_words = models.JSONField(default=list)
    # 0 turns either off.
    daily_cap = models.PositiveIntegerField(default=0)
    break_minutes = models.PositiveSmallIntegerField(default=0)
    stop_at_cap = models.BooleanField(default=False)


class Bookmark(models.Model):
    """Spares the queue from reading, at each draw, all that a person has answered."""

    annotator = models.OneToOneField(Annotator, models.CASCADE, primary_key=True, related_name="bookmark")
    # The annotations with a lower id have been read. `begun` has the ids, with spaces between them, of
    # their items that this person could still help to finish.
    annotation = models.BigIntegerField(default=0)
    begun = models.TextField(blank=True, default="", db_default="")
    # The first item of the queue that they had not answered. 0 if there was none.
    item = models.BigIntegerField(default=0)
    priority = models.FloatField(default=0)
    # When that was last sought from the top, in seconds since 1970, and whether among mild items only.
    sought = models.FloatField(default=0)
    mild = models.BooleanField(default=False)
    # How many ordinary items come before the next hidden check.
    until_check = models.IntegerField(null=True)
