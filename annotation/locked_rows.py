"""Which posts and items a locked test set holds."""

from django.db.models import Exists, OuterRef, Q

from annotation.models import Item, LockedSet, LockedUnit, Project, Reference

NOTHING = Q(pk__in=[])


def current_lock(project: Project) -> LockedSet | None:
    return project.locked_sets.filter(locked__isnull=False, unlocked=None).first()


def locked_posts(lock: LockedSet | None, path: str = "") -> Q:
    """On posts, or on what leads to one by `path`, such as "post__"."""
    if lock is None:
        return NOTHING
    kind = LockedUnit.Kind
    same_post = Q(thread=OuterRef(f"{path}thread")) | Q(post_key=OuterRef(f"{path}id"))
    matches = {
        kind.THREAD: Q(name=OuterRef(f"{path}thread")),
        kind.AUTHOR: Q(name=OuterRef(f"{path}author")),
        kind.POST: Q(name=OuterRef(f"{path}external_id")) & same_post,
    }
    found = NOTHING
    for each, match in matches.items():
        if (units := lock.units.filter(kind=each)).exists():
            found |= Q(Exists(units.filter(match)))
    return found


def locked_items(lock: LockedSet | None) -> Q:
    """On items. An author pair counts if any of its posts is locked."""
    found = locked_posts(lock, "post__")
    if lock and lock.project.item_kind == Item.Kind.PAIR:
        found |= Q(Exists(Reference.objects.filter(found, item=OuterRef("id"))))
    return found
