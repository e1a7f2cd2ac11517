"""Reading and changing a project's filter settings."""

from collections.abc import Collection, Mapping

from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Label, Project
from modeling.families import BY_TASK
from modeling.models.filters import FilterSettings
from modeling.serving.categories import CATEGORIES, mapping


def has_filter(project: Project) -> bool:
    return project.task not in BY_TASK


def require_filter(project: Project) -> None:
    if not has_filter(project):
        raise Refusal("The live filter is for projects that label posts or sentences, not authors.")


def filter_settings(project: Project) -> FilterSettings:
    """The defaults, unsaved, until someone changes them."""
    require_filter(project)
    return FilterSettings.objects.filter(project=project).first() or FilterSettings(project_id=project.id)


def category_labels(settings: FilterSettings) -> dict[str, list[Label]]:
    return mapping(settings.categories, list(settings.project.labels.listed()), settings.held_labels())


def change_filter(
    project: Project,
    held: Collection[Label] | None = None,
    watch_only: bool | None = None,
    sample_percent: float | None = None,
    categories: Mapping[str, Collection[Label]] | None = None,
) -> None:
    """What is not given stays. A choice that equals its default goes on following the default."""
    if sample_percent is not None and not 0 <= sample_percent <= 100:
        raise Refusal("The share of allowed posts to check is a number from 0 to 100.")
    with locked(project):
        settings, labels = filter_settings(project), list(project.labels.listed())
        if held is not None:
            settings.held = None if set(held) == {each for each in labels if each.harmful} else _ids(held)
        if watch_only is not None:
            settings.watch_only = watch_only
        if sample_percent is not None:
            settings.sample_percent = sample_percent
        defaults = mapping({}, labels, settings.held_labels())
        for category, chosen in (categories or {}).items():
            if category not in CATEGORIES:
                raise Refusal(
                    "There is no category “%(category)s”. There are: %(categories)s.",
                    category=category[:100],
                    categories=", ".join(CATEGORIES),
                )
            settings.categories[category] = _ids(chosen)
            if set(chosen) == set(defaults[category]):
                del settings.categories[category]
        settings.save()


def _ids(labels: Collection[Label]) -> list[int]:
    return sorted({label.id for label in labels})
