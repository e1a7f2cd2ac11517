import os

from django.db import migrations, models


def fill(apps, editor):
    for project in apps.get_model("annotation.Project").objects.all():
        content = b"\0\xff\\" + project.name.encode()
        apps.get_model("later.Blob").objects.create(project=project, content=content)
    assert not os.environ.get("MIGRATION_FAILS")


class Migration(migrations.Migration):
    dependencies = [("annotation", "0001_initial")]
    operations = [
        migrations.CreateModel(
            "Blob",
            [
                ("id", models.BigAutoField(primary_key=True)),
                ("project", models.ForeignKey("annotation.Project", models.CASCADE, db_index=False)),
                ("content", models.BinaryField()),
            ],
        ),
        migrations.RunPython(fill),
    ]
