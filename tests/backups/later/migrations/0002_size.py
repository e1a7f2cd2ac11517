from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("later", "0001_initial")]
    operations = [migrations.AddField("Blob", "size", models.IntegerField(default=0))]
