"""What a web server loads after it has begun to answer, so that no first request pays for it."""

import gc
import pkgutil
from importlib import import_module

from django.conf import settings
from django.template.loader import get_template
from django.utils import translation

# Those that pages import when they are first asked for. Dictionaries load with the models.
PACKAGES = (
    "dashboard",
    "evaluation",
    "review",
    "serving",
    "agreement",
    "suspects",
    "sarcasm",
    "verification",
)
MODULES = (
    "chardet",
    "scipy.stats",
    *(f"modeling.methods.{name}" for name in ("storage", "auto", "naive_bayes")),
)


def preload() -> None:
    with translation.override("ja"):
        templates = settings.ASSETS_DIR / "templates"
        for path in templates.rglob("*.html"):
            get_template(path.relative_to(templates).as_posix())
    for name in MODULES:
        import_module(name)
    for package in (import_module(f"modeling.{name}") for name in PACKAGES):
        for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    # Otherwise each full collection pauses a request to scan all this.
    gc.freeze()
