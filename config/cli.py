"""The `miwake` command, which `manage.py` runs too."""

import io
import os
import sys
import textwrap
from importlib.metadata import version

APPS = ("annotation", "config", "modeling")
DJANGO_CHECK_OPTIONS = ("--database", "--deploy", "--fail-level", "--list-tags", "--tag", "-t")


def route(arguments: list[str]) -> list[str]:
    """`check` checks a draft, unless it has an option of Django's command of that name."""
    match arguments:
        case ["check", *rest] if not any(word.startswith(DJANGO_CHECK_OPTIONS) for word in rest):
            return ["check_draft", *rest]
        case ["help", "check"]:
            return ["help", "check_draft"]
    return arguments


def overview() -> str:
    """Django's own list would bury these among thirty others, of which `flush` deletes everything."""
    import django
    from django.core.management import get_commands, load_command_class

    django.setup()
    lines = ["usage: miwake COMMAND [options]", ""]
    for name, app in sorted(get_commands().items()):
        if app in APPS:
            summary = load_command_class(app, name).help.partition(". ")[0].removesuffix(".")
            title = f"  {name.removesuffix('_draft'):14}"
            lines += textwrap.wrap(summary, 79, initial_indent=title, subsequent_indent=" " * len(title))
    return "\n".join(
        [*lines, "", "Begin with `miwake serve`. `miwake COMMAND --help` lists a command's options."]
    )


def main() -> None:
    arguments = sys.argv[1:]
    if arguments in (["--version"], ["version"]):
        print(f"Miwake {version('miwake')}")
        return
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
    if arguments in ([], ["help"], ["--help"], ["-h"]):
        print(overview())
    else:
        execute_from_command_line(["miwake", *route(arguments)])
