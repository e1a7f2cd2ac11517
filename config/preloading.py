"""What a web server loads after it has begun to answer, so that no first request pays for it."""

import gc
import pkgutil
import time
from contextlib import suppress
from importlib import import_module

from django.conf import settings
from django.db import Error, close_old_connections
from django.template.loader import get_template
from django.utils import translation

from annotation.models import Job, Project
from modeling.models import Run
from modeling.models.filters import ScoringToken
from modeling.runs.training import KIND
from modeling.serving.warming import SECONDS, keep_warm

# What the first job to be queued and the first prediction would import.
BASICS = (
    *("config.celery", "celery.app.amqp", "celery.app.task", "celery.backends.base", "celery.result"),
    *("celery.events.dispatcher", "sqlalchemy.dialects.mysql", "sqlalchemy.dialects.sqlite"),
    *("numpy", "scipy.sparse"),
)
# Of `modeling`. Pages import these when they are first asked for; dictionaries load with the models.
METHODS = ("storage", "auto", "naive_bayes")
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


def warm_up() -> None:
    """For a thread. The second step doubles the server's memory, so it waits until it can be of use."""
    _load_basics()
    while not _analysis_is_near():
        time.sleep(SECONDS)
    preload()
    keep_warm()


def preload() -> None:
    import_module("scipy.stats")
    for name in METHODS:
        import_module(f"modeling.methods.{name}")
    for package in (import_module(f"modeling.{name}") for name in PACKAGES):
        for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    # Otherwise each full collection pauses a request to scan all this.
    gc.freeze()


def _load_basics() -> None:
    with translation.override("ja"):
        templates = settings.ASSETS_DIR / "templates"
        for path in templates.rglob("*.html"):
            get_template(path.relative_to(templates).as_posix())
    for name in BASICS:
        import_module(name)
    gc.freeze()


def _analysis_is_near() -> bool:
    with suppress(Error):
        close_old_connections()
        return (
            Run.objects.exists()
            or Job.objects.filter(kind=KIND).exists()
            or ScoringToken.objects.exists()
            or Project.objects.filter(annotations_per_item__gt=1).exists()
        )
    return False
