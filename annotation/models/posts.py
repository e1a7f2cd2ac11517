"""Imported text, and the items that labels are given to."""

from django.db import models

from annotation.models.people import User
from annotation.models.projects import Label, Project

# How many characters of its post are shown on each side of a sentence.
AROUND = 1000


class Source(models.Model):
    """One imported file."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="sources")
    name = models.TextField()
    # The names of the file's other columns, in order; their values are in `Post.extra`.
    columns = models.JSONField(default=list)
    finished = models.BooleanField(default=False)
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)


class Post(models.Model):
    """Kept exactly as it came. Reach posts through `Item.objects.of`, which hides unfinished imports."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="posts", db_index=False)
    source = models.ForeignKey(Source, models.CASCADE, related_name="posts")
    external_id = models.TextField()
    text = models.TextField()
    # `fold(text)`, which searches read.
    folded = models.TextField()
    thread = models.TextField(blank=True)
    title = models.TextField(blank=True)
    number = models.BigIntegerField(null=True)
    author = models.TextField(blank=True)
    time = models.TextField(blank=True)
    split = models.TextField(blank=True)
    extra = models.JSONField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["project", "external_id"], name="post_by_id"),
            models.Index(
                fields=["project", "thread", "number"],
                condition=models.Q(number__isnull=False),
                name="post_by_number",
            ),
            # A query must repeat the condition to use one of these. With `source`, they count by themselves.
            models.Index(
                fields=["project", "thread", "source"], condition=~models.Q(thread=""), name="threads"
            ),
            models.Index(
                fields=["project", "author", "source"], condition=~models.Q(author=""), name="authors"
            ),
            models.Index(fields=["project", "split"], condition=models.Q(split="test"), name="test_posts"),
        ]


class ItemQuerySet(models.QuerySet["Item"]):
    def of(self, project: Project) -> "ItemQuerySet":
        return self.filter(project=project).published(project)

    def labelled(self, project: Project) -> "ItemQuerySet":
        """By the index of labels: naming the project would make SQLite walk all its items."""
        return self.filter(label__in=project.labels.all()).published(project)

    def published(self, project: Project) -> "ItemQuerySet":
        # Written as a negation so that SQLite does not take this range for the best index to use.
        return self.exclude(id__gt=project.visible_through)


class Item(models.Model):
    """A whole post, the sentence `post.text[start:end]`, or a questioned post with its `references`."""

    class Kind(models.TextChoices):
        POST = "post"
        SENTENCE = "sentence"
        PAIR = "pair"

    class Origin(models.TextChoices):
        """Where the final label comes from. Votes never override an imported label or a ruling."""

        NONE = ""
        CONSENSUS = "consensus"
        IMPORTED = "imported"
        RULING = "ruling"
        RULE = "rule"
        # Both while a copy waits for its original, and once it has its label.
        COPY = "copy"

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    post = models.ForeignKey(Post, models.CASCADE, related_name="items")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.POST)
    start = models.PositiveIntegerField(null=True)
    end = models.PositiveIntegerField(null=True)

    # A pair's true answer, where its authors are known. It is never sent to someone who is labelling.
    same_author = models.BooleanField(null=True)

    # The final label. Once an item is visible, only `consensus` changes these four.
    label = models.ForeignKey(Label, models.RESTRICT, null=True, related_name="items", db_index=False)
    detail = models.CharField(max_length=20, blank=True, default="")
    origin = models.CharField(max_length=10, choices=Origin, blank=True)
    # How many more annotations it waits for.
    needed = models.PositiveSmallIntegerField()

    # The queue hands out the highest priority first, then file order.
    priority = models.FloatField(default=0)
    # `modeling` writes these two: a model's label, and its estimate from 0 to 1 that the text is abuse.
    # With a constraint and no index, deleting each label would read every item of every project.
    suggestion = models.ForeignKey(
        Label, models.SET_NULL, null=True, related_name="+", db_index=False, db_constraint=False
    )
    harm = models.FloatField(null=True)

    objects = ItemQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(
                fields=["project", "-priority", "id"], condition=models.Q(needed__gt=0), name="queue"
            ),
            models.Index(
                fields=["label", "id"], condition=models.Q(label__isnull=False), name="item_by_label"
            ),
            models.Index(
                fields=["project", "origin", "needed"], condition=models.Q(origin="rule"), name="rule_labels"
            ),
        ]

    @property
    def text(self) -> str:
        return self.post.text[self.start : self.end]

    @property
    def before(self) -> str:
        """What leads up to a sentence in its post."""
        start = self.start or 0
        return "…" * (start > AROUND) + self.post.text[max(start - AROUND, 0) : start]

    @property
    def after(self) -> str:
        end = len(self.post.text) if self.end is None else self.end
        return self.post.text[end : end + AROUND] + "…" * (end + AROUND < len(self.post.text))


class Reference(models.Model):
    """One of an author pair's reference posts."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="references")
    post = models.ForeignKey(Post, models.CASCADE, related_name="+")
    position = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["position"]
