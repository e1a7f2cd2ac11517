"""Compiles the translations when the package is built, or when run as a script."""

from pathlib import Path
from typing import Any

from babel.messages import Catalog, mofile, pofile
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

JAPANESE = Path(__file__).parent / "config" / "locale" / "ja"


def compile_translations() -> None:
    """Join the catalogues, one a subject, into the single file that Django reads."""
    joined = Catalog(locale="ja", fuzzy=False)
    for path in sorted(JAPANESE.glob("*.po")):
        with path.open("rb") as source:
            for message in pofile.read_po(source, locale="ja", abort_invalid=True):
                if message.id:
                    joined[message.id] = message
    target = JAPANESE / "LC_MESSAGES" / "django.mo"
    target.parent.mkdir(exist_ok=True)
    with target.open("wb") as compiled:
        mofile.write_mo(compiled, joined)


class TranslationsHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        compile_translations()


if __name__ == "__main__":
    compile_translations()
