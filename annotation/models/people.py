"""Accounts, and what they may do."""

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils.translation import gettext_lazy as _


class User(AbstractUser):
    """`is_superuser` marks the site's administrator, who acts as an owner of every project."""


class Role(models.IntegerChoices):
    """Each role may do all that the lower ones may."""

    ANNOTATOR = 10, _("Annotator")
    REVIEWER = 20, _("Reviewer")
    RESEARCHER = 30, _("Researcher")
    OWNER = 40, _("Owner")


class Membership(models.Model):
    project = models.ForeignKey("Project", models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_membership")]


class Annotator(models.Model):
    """Whose labels these are. An imported annotator has no account, and labels outlive an account."""

    project = models.ForeignKey("Project", models.CASCADE, related_name="annotators")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="annotators")
    name = models.TextField()
    guideline_read = models.PositiveIntegerField(default=0)
    # Their labels are kept, but count as no vote.
    set_aside = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="one_annotator_name"),
            models.UniqueConstraint(fields=["project", "user"], name="one_annotator_account"),
        ]


class Invitation(models.Model):
    """A link that admits one person. Without a project, it creates the site's first account."""

    project = models.ForeignKey("Project", models.CASCADE, null=True, related_name="invitations")
    role = models.PositiveSmallIntegerField(choices=Role)
    digest = models.CharField(max_length=64, unique=True)
    expires = models.DateTimeField()


class Token(models.Model):
    """Lets a program use the API as its owner."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)
