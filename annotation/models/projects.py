"""A project, its labels and its guidelines."""

from django.db import models
from django.urls import reverse
from django.utils.translation import get_language

from annotation.models.people import Role, User
from annotation.tasks import TASKS


class Project(models.Model):
    class Consensus(models.TextChoices):
        MAJORITY = "majority"
        DAWID_SKENE = "dawid-skene"

    name = models.CharField(max_length=100, unique=True)
    slug = models.SlugField(max_length=120, unique=True, allow_unicode=True)
    task = models.CharField(max_length=30)
    is_sample = models.BooleanField(default=False)
    annotations_per_item = models.PositiveSmallIntegerField(default=1)
    # The share of the items that get that many. The others get one.
    overlap_percent = models.PositiveSmallIntegerField(default=100)
    # How many more people a disagreement or a flag may call in, one at a time.
    extra_annotations = models.PositiveSmallIntegerField(default=0)
    consensus = models.CharField(max_length=20, choices=Consensus, default=Consensus.MAJORITY)
    # Labelling is blind unless one of these is on.
    shows_suggestions = models.BooleanField(default=False)
    shows_votes = models.BooleanField(default=False)
    # About one in this many of an annotator's items is a hidden check, while there are gold items. 0: none.
    check_every = models.PositiveSmallIntegerField(default=20)
    created = models.DateTimeField(auto_now_add=True)

    # Items with a higher id belong to an unfinished import. Raising this publishes it all at once.
    visible_through = models.BigIntegerField(default=0)
    guideline_version = models.PositiveIntegerField(default=0)
    # Kept by `consensus`, so that showing progress never counts a million rows.
    item_count = models.IntegerField(default=0)
    waiting_count = models.IntegerField(default=0)
    # How many times an item has got a new final label. It only grows.
    label_changes = models.BigIntegerField(default=0)

    # The asking user's role, set by `access_project`.
    role: Role

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.slug])

    @property
    def item_kind(self) -> str:
        return TASKS[self.task].item_kind

    @property
    def about_authors(self) -> bool:
        """Its models judge who wrote a text, not what it says."""
        return self.item_kind == "pair" or self.task == "attribution"

    @property
    def task_name(self) -> str:
        return str(TASKS[self.task].name)

    @property
    def importing(self) -> bool:
        return self.jobs.filter(kind="import", state="running").exists()

    @property
    def done_count(self) -> int:
        return self.item_count - self.waiting_count


class LabelQuerySet(models.QuerySet["Label"]):
    def active(self) -> "LabelQuerySet":
        """The labels that can be given now."""
        return self.filter(state=Label.State.ACTIVE)

    def listed(self) -> "LabelQuerySet":
        """The labels that items can carry."""
        return self.filter(state__in=[Label.State.ACTIVE, Label.State.RETIRED])


class Label(models.Model):
    class State(models.TextChoices):
        ACTIVE = "active"
        RETIRED = "retired"
        MERGED = "merged"
        # Added by an import that has not finished.
        PENDING = "pending"

    project = models.ForeignKey(Project, models.CASCADE, related_name="labels")
    key = models.CharField(max_length=100)
    name_ja = models.CharField(max_length=100)
    name_en = models.CharField(max_length=100)
    # Former keys and names, so that older files still import.
    aliases = models.JSONField(default=list)
    colour = models.CharField(max_length=7)
    hotkey = models.CharField(max_length=1, blank=True)
    position = models.PositiveIntegerField()
    trains = models.BooleanField(default=True)
    # Marks abuse: what blurring and daily caps spare people, and what a filter holds unless told otherwise.
    harmful = models.BooleanField(default=False)
    state = models.CharField(max_length=10, choices=State, default=State.ACTIVE)
    # Always a label that is not itself merged.
    merged_into = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")

    objects = LabelQuerySet.as_manager()

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(
                fields=["project", "key"], condition=~models.Q(state="merged"), name="one_label_key"
            )
        ]

    @property
    def name(self) -> str:
        return self.name_ja if get_language() == "ja" else self.name_en

    @property
    def retired(self) -> bool:
        return self.state == self.State.RETIRED


class Guideline(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="guidelines")
    version = models.PositiveIntegerField()
    text = models.TextField()
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-version"]
        constraints = [models.UniqueConstraint(fields=["project", "version"], name="one_guideline_version")]
