"""The `miwake` command, which `manage.py` runs too."""

import io
import os
import sys

DJANGO_CHECK_OPTIONS = ("--database", "--deploy", "--fail-level", "--list-tags", "--tag", "-t")


def route(arguments: list[str]) -> list[str]:
    """`check` checks a draft, unless it has an option of Django's command of that name."""
    match arguments:
        case ["check", *rest] if not any(word.startswith(DJANGO_CHECK_OPTIONS) for word in rest):
            return ["check_draft", *rest]
        case ["help", "check"]:
            return ["help", "check_draft"]
    return arguments


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")
    # The database, the broker, locks and stored files are for this user alone.
    os.umask(0o077)
    from django.conf import settings
    from django.core.exceptions import ImproperlyConfigured
    from django.core.files.storage import storages
    from django.core.management import execute_from_command_line

    try:
        settings.INSTALLED_APPS  # noqa: B018
    except (ImproperlyConfigured, OSError) as error:
        sys.exit(str(error))
    try:
        storages["default"]
    except (ImproperlyConfigured, TypeError) as error:
        sys.exit(f"MIWAKE_STORE names a storage that cannot be used: {error}")
    execute_from_command_line(["miwake", *route(sys.argv[1:])])
