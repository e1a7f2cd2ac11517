import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotation", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("listed", models.BooleanField(default=True)),
                ("method", models.CharField(max_length=50)),
                ("parameters", models.JSONField(default=dict)),
                ("seed", models.PositiveIntegerField()),
                ("labels", models.JSONField()),
                ("notes", models.JSONField(default=list)),
                ("figures", models.JSONField(null=True)),
                ("report", models.JSONField(default=dict)),
                ("thresholds", models.JSONField()),
                ("saved_thresholds", models.JSONField(null=True)),
                ("predictions_file", models.FileField(upload_to="runs")),
                ("closed_predictions_file", models.FileField(default="", upload_to="runs")),
                ("subsets_file", models.FileField(default="", upload_to="runs")),
                ("reasons_file", models.FileField(default="", upload_to="runs")),
                ("frozen_file", models.FileField(default="", upload_to="runs")),
                ("counts", models.JSONField(default=dict)),
                ("versions", models.JSONField(default=dict)),
                ("model_file", models.FileField(upload_to="runs")),
                ("seconds", models.FloatField()),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="run",
                        to="annotation.job",
                    ),
                ),
                (
                    "locked_set",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="runs",
                        to="annotation.lockedset",
                    ),
                ),
                (
                    "original",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="repeats",
                        to="modeling.run",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="annotation.project",
                    ),
                ),
            ],
            options={
                "ordering": ["-listed", "-number"],
            },
        ),
        migrations.CreateModel(
            name="Comparison",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("frozen_file", models.FileField(default="", upload_to="runs")),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("jobs", models.ManyToManyField(related_name="comparisons", to="annotation.job")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="comparisons",
                        to="annotation.project",
                    ),
                ),
            ],
            options={
                "ordering": ["-number"],
            },
        ),
        migrations.CreateModel(
            name="FilterSettings",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="filter_settings",
                        serialize=False,
                        to="annotation.project",
                    ),
                ),
                ("held", models.JSONField(null=True)),
                ("watch_only", models.BooleanField(default=False)),
                ("sample_percent", models.FloatField(default=2)),
                ("categories", models.JSONField(default=dict)),
                ("changed", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name="Webhook",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotation.project",
                    ),
                ),
                ("url", models.TextField()),
                ("secret", models.CharField(max_length=100)),
                ("cursor", models.BigIntegerField()),
                ("delivered", models.DateTimeField(null=True)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("problem", models.JSONField(null=True)),
                ("due", models.DateTimeField(default=django.utils.timezone.now, null=True)),
            ],
        ),
        migrations.CreateModel(
            name="WordList",
            fields=[
                (
                    "label",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="word_list",
                        serialize=False,
                        to="annotation.label",
                    ),
                ),
                ("words", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="AppliedGoal",
            fields=[
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="modeling.run",
                    ),
                ),
                ("reached", models.BooleanField()),
            ],
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="decision",
                        serialize=False,
                        to="modeling.run",
                    ),
                ),
                ("against", models.PositiveIntegerField(null=True)),
                ("activated", models.BooleanField()),
                ("reason", models.JSONField()),
            ],
        ),
        migrations.AddField(
            model_name="run",
            name="comparison",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="runs",
                to="modeling.comparison",
            ),
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uid", models.UUIDField(default=uuid.uuid4)),
                ("type", models.CharField(max_length=20)),
                ("submission", models.BigIntegerField(db_index=True)),
                ("data", models.JSONField()),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="annotation.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Inlet",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotation.project",
                    ),
                ),
                (
                    "source",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotation.source"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="KeptGoal",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotation.project",
                    ),
                ),
                ("kind", models.CharField(max_length=10)),
                ("target", models.FloatField()),
                ("share", models.FloatField(null=True)),
                (
                    "label",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotation.label"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LexiconEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("expression", models.CharField(max_length=200)),
                ("polarity", models.SmallIntegerField()),
                ("note", models.CharField(blank=True, max_length=200)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lexicon_entries",
                        to="annotation.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ModelSettings",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="model_settings",
                        serialize=False,
                        to="annotation.project",
                    ),
                ),
                ("starter_lexicon", models.BooleanField(default=True)),
                ("retrain_every", models.PositiveIntegerField(default=0)),
                ("label_changes_seen", models.BigIntegerField(default=0)),
                (
                    "active_run",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="modeling.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Pick",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("unit", models.BigIntegerField()),
                (
                    "why",
                    models.CharField(
                        choices=[
                            ("model", "Model"),
                            ("random", "Random"),
                            ("test", "Test"),
                            ("seed", "Seed"),
                        ],
                        max_length=10,
                    ),
                ),
                ("answered", models.BooleanField(default=False)),
                ("drawn_with", models.BigIntegerField(null=True)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="picks",
                        to="annotation.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ProjectPattern",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("definition", models.JSONField(null=True)),
                ("enabled", models.BooleanField(default=True)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="patterns",
                        to="annotation.project",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="QueueOrder",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="queue_order",
                        serialize=False,
                        to="annotation.project",
                    ),
                ),
                (
                    "order",
                    models.CharField(
                        choices=[
                            ("uncertain", "Uncertain and varied"),
                            ("likeliest", "Likeliest positive"),
                            ("random", "Random"),
                            ("file", "File order"),
                        ],
                        default="uncertain",
                        max_length=10,
                    ),
                ),
                ("asked", models.JSONField(null=True)),
                ("scored", models.CharField(blank=True, max_length=64)),
                ("more", models.BooleanField(default=False)),
                ("reserve", models.JSONField(null=True)),
                (
                    "label",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="annotation.label",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ScoringToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=100)),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("ending", models.CharField(max_length=4)),
                ("posts_a_minute", models.PositiveIntegerField(default=1000000)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scoring_tokens",
                        to="annotation.project",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="SliceSearch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tried", models.JSONField()),
                ("found", models.JSONField()),
                ("members_file", models.FileField(upload_to="runs")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="slice_searches",
                        to="annotation.project",
                    ),
                ),
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="modeling.run"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=32)),
                ("wording", models.CharField(max_length=32)),
                ("revision", models.PositiveIntegerField()),
                ("answer", models.TextField()),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("placed", models.BooleanField(default=False)),
                (
                    "reason",
                    models.PositiveSmallIntegerField(
                        choices=[(1, "Held posts"), (2, "Would be held"), (3, "Spot checks")], null=True
                    ),
                ),
                ("chance", models.FloatField(default=0)),
                ("expires", models.DateTimeField(null=True)),
                (
                    "ruling",
                    models.CharField(
                        blank=True,
                        choices=[("restore", "Restore"), ("delete", "Delete")],
                        default="",
                        max_length=10,
                    ),
                ),
                ("ruled", models.DateTimeField(null=True)),
                ("labels", models.JSONField(null=True)),
                ("changes", models.JSONField(null=True)),
                ("abuse", models.BooleanField(default=False)),
                (
                    "by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "post",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="submissions",
                        to="annotation.post",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="submissions",
                        to="annotation.project",
                    ),
                ),
                (
                    "reviewer",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TextIndex",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("file", models.FileField(upload_to="runs")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotation.project"
                    ),
                ),
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="modeling.run"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Traffic",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("hour", models.IntegerField()),
                ("run", models.IntegerField()),
                ("band", models.PositiveSmallIntegerField()),
                ("posts", models.BigIntegerField()),
                ("held", models.BigIntegerField()),
                ("watched", models.BigIntegerField()),
                ("risk", models.FloatField()),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="traffic",
                        to="annotation.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="CauseTag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=60)),
                ("case", models.CharField(blank=True, max_length=32)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cause_tags",
                        to="annotation.item",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cause_tags",
                        to="annotation.project",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("item", "name"), name="one_cause_of_an_item"),
                    models.UniqueConstraint(
                        condition=models.Q(("item", None)),
                        fields=("project", "case", "name"),
                        name="one_cause_of_a_case",
                    ),
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(fields=("project", "number"), name="one_run_number"),
        ),
        migrations.AddConstraint(
            model_name="comparison",
            constraint=models.UniqueConstraint(fields=("project", "number"), name="one_comparison_number"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["project", "id"], name="feed"),
        ),
        migrations.AddConstraint(
            model_name="lexiconentry",
            constraint=models.UniqueConstraint(fields=("project", "expression"), name="one_lexicon_entry"),
        ),
        migrations.AddConstraint(
            model_name="pick",
            constraint=models.UniqueConstraint(fields=("project", "unit"), name="one_pick_a_unit"),
        ),
        migrations.AddConstraint(
            model_name="projectpattern",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="one_pattern_name"),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(fields=["project", "wording", "id"], name="submission_by_text"),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(
                condition=models.Q(("placed", False)), fields=["project", "id"], name="unplaced"
            ),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(
                condition=models.Q(("reason__isnull", False), ("ruling", "")),
                fields=["project", "reason", "id", "ruling"],
                name="moderation_queue",
            ),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(
                condition=models.Q(("reviewer__isnull", False)), fields=["reviewer"], name="on_a_screen"
            ),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(
                condition=models.Q(("ruled__isnull", False)),
                fields=["project", "ruled"],
                name="ruled_submissions",
            ),
        ),
        migrations.AddConstraint(
            model_name="submission",
            constraint=models.UniqueConstraint(fields=("project", "name", "wording"), name="one_submission"),
        ),
        migrations.AddConstraint(
            model_name="traffic",
            constraint=models.UniqueConstraint(fields=("project", "hour", "run", "band"), name="one_count"),
        ),
    ]
