"""What lets an account sign in, or stops it."""

from django.db import models

from annotation.models.people import User


class PasswordLink(models.Model):
    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    # Null where a command made it.
    by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    expires = models.DateTimeField()


class SiteBlock(models.Model):
    """An administrator disabled this account, so no project's owner may enable it."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")


class SignInAttempt(models.Model):
    """One that failed, or is being checked. People do type their password as their name, hence digests."""

    name = models.CharField(max_length=64)
    # The network address, or a browser that has signed in to this account before.
    source = models.CharField(max_length=64)
    at = models.DateTimeField(db_index=True)
