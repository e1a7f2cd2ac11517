"""Finding the first rare examples by words or by likeness, and putting them first. Cheap to import."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field

from django.db.models import QuerySet

from annotation.jobs import cancel_job, queue_job
from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Item, Job, Post, Project, User
from modeling.models.ordering import Pick
from modeling.ordering import units
from modeling.word_lists import checked_words

SEARCH = "seed-search"
FOUND = 100
MAX_WORDS = 200
MAX_CHARACTERS = 2000


@dataclass(frozen=True)
class Query:
    """Words, with or without the starter insults; or an example, as a text or as a post's id."""

    words: list[str] = field(default_factory=list)
    insults: bool = False
    text: str = ""
    post: str = ""


@dataclass(frozen=True)
class Find:
    item: Item
    words: list[str]
    likeness: float | None


def start_search(project: Project, query: Query, by: User | None = None) -> Job:
    if project.item_kind == Item.Kind.PAIR:
        raise Refusal("Words and likeness find posts or sentences, not author pairs.")
    query = Query(checked_words(query.words), query.insults, query.text.strip(), query.post.strip())
    if sum(map(bool, (query.words or query.insults, query.text, query.post))) != 1:
        raise Refusal("Give one of these: some words, an example's text, or a post's id.")
    if len(query.words) > MAX_WORDS:
        raise Refusal("A list can have up to %(limit)s words.", limit=MAX_WORDS)
    if query.post:
        example_post(project, query.post)
    for job in project.jobs.filter(kind=SEARCH, state__in=Job.UNFINISHED, by=by):
        cancel_job(job)
        if not job.unfinished:
            forget_text(job)
    return queue_job(project, SEARCH, asdict(query), by)


def example_post(project: Project, name: str) -> Post:
    if post := project.posts.filter(external_id=name, source__finished=True).first():
        return post
    raise Refusal("This project has no post with the id “%(id)s”.", id=name[:100])


def forget_text(job: Job) -> None:
    """A pasted example may be a post that is erased later."""
    Job.objects.filter(id=job.id).update(parameters=job.parameters | {"text": ""})


def finds(job: Job) -> list[Find]:
    """Best first, less those that have since been labelled or removed."""
    found = job.result["found"] if job.result else []
    items = Item.objects.filter(needed__gt=0).select_related("post").in_bulk(row["item"] for row in found)
    return [Find(items[row["item"]], row["words"], row["likeness"]) for row in found if row["item"] in items]


def put_first(project: Project, item_ids: Iterable[int]) -> int:
    """In the order given, leaving out the test set's. Returns how many items or posts were moved."""
    ids = list(item_ids)
    if not 0 < len(ids) <= FOUND:
        raise Refusal("Choose from 1 to %(limit)s items.", limit=FOUND)
    with locked(project):
        items = (
            Item.objects.filter(id__in=ids, needed__gt=0).published(project).exclude(units.tested(project))
        )
        rows = items.values_list("id", units.unit_column(project), "project")
        own = {item: unit for item, unit, project_id in rows if project_id == project.id}
        chosen = list(dict.fromkeys(own[item] for item in ids if item in own))
        units.set_priorities(project, {unit: 2 - at / (FOUND + 1) for at, unit in enumerate(chosen, 1)})
        # A turn of the lottery that is taken out of its order would be no random draw.
        picks = Pick.objects.filter(project=project)
        fresh = set(chosen) - units.those_that(project, chosen, units.answered() | units.held())
        picks.filter(drawn_with__in=fresh).update(drawn_with=None)
        picks.filter(unit__in=fresh).update(why=Pick.Why.SEED)
        seeds = [Pick(project=project, unit=unit, why=Pick.Why.SEED) for unit in chosen]
        Pick.objects.bulk_create(seeds, ignore_conflicts=True)
    return len(chosen)


def waiting_seeds(project: Project) -> QuerySet[Item]:
    return units.waiting(project).filter(priority__gt=units.ASKED_FOR)


def withdraw_seeds(project: Project) -> None:
    with locked(project):
        waiting = set(units.units_of(project, waiting_seeds(project)))
        unreached = waiting - units.those_that(project, waiting, units.answered() | units.held())
        Pick.objects.filter(project=project, unit__in=unreached, why=Pick.Why.SEED).delete()
        waiting_seeds(project).update(priority=0)
