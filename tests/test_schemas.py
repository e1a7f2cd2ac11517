import io
import json

from django.core.management import call_command

from tests.test_permissions import URLS


def test_the_schema_is_valid_and_covers_every_api_address(db):
    output = io.StringIO()
    call_command("spectacular", "--validate", "--fail-on-warn", "--format", "openapi-json", stdout=output)
    documented = json.loads(output.getvalue())["paths"]
    assert len(documented) == len([name for name in URLS if name.startswith("api-") and name != "api-docs"])


def test_the_migrations_match_the_models(db):
    output = io.StringIO()
    call_command("makemigrations", "--dry-run", stdout=output)
    assert output.getvalue().strip() == "No changes detected"
