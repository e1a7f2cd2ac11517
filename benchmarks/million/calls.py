"""What to send to each address. One that is not named here gets a plain GET, or else an empty POST."""

import re
import secrets
from dataclasses import dataclass
from typing import Any

from django.core.files.base import ContentFile
from django.urls import reverse

from annotation.importing import Order, uploads
from annotation.models import Item, Project, Role, User
from annotation.people.accounts import password_link
from annotation.people.invitations import invite
from modeling.evaluation.predictions import Predictions
from modeling.moderation.queue import waiting
from modeling.moderation.ruling import rule_on_submission
from modeling.serving.tokens import create_token
from tests.test_permissions import URLS

TEXT = "お前ほんまにアホやな。さすが天才ですね。"
SAID = {"text": TEXT}
ERRORS = "?outcome=wrong"
# The project of the addresses that only one kind of project has.
ELSEWHERE = {
    "pairs": "same-author|scan|scan-finding|draw-pairs|pair-habits|run-cases?|cases",
    "authors": "who-wrote",
    "sentences": "run-hits|recut|(change-|try-)?patterns?|pattern-hits|project-check-draft"
    "|learning-curve|seed-finds",
}
# Downloads of a whole project, which are timed as commands.
DOWNLOADS = {"api-export", "api-dataset"}


@dataclass(frozen=True)
class Call:
    """`words` are the method, the address's name with any query, and perhaps @ and another project."""

    words: str
    body: Any = None
    # In place of `known_ids`.
    ids: tuple[tuple[str, Any], ...] = ()

    @property
    def method(self) -> str:
        return self.words.split()[0]

    @property
    def name(self) -> str:
        return self.words.split()[1].partition("?")[0]

    @property
    def slug(self) -> str:
        name = self.name.removeprefix("api-")
        usual = next((slug for slug, names in ELSEWHERE.items() if re.fullmatch(names, name)), "forum")
        return self.words.partition(" @")[2] or usual

    def address(self, ids: dict[str, dict[str, Any]]) -> str:
        known = ids[self.slug] | dict(self.ids)
        path = reverse(self.name, kwargs={key: known.get(key, 1) for key in URLS[self.name]})
        return path + "".join(self.words.split()[1].partition("?")[1:])


def known_ids(session: Any) -> dict[str, dict[str, Any]]:
    """By project, a value for each part of an address. Adds the few rows that some addresses need."""
    owner, ids = User.objects.get(username="owner"), {}
    for project in Project.objects.all():
        items, run = Item.objects.of(project).order_by("id"), project.runs.filter(listed=True)[0]
        disputed = project.disputes.values_list("item_id", flat=True).order_by("reason", "item_id").last()
        jobs = dict(project.jobs.order_by("id").values_list("kind", "id"))
        ids[project.slug] = {"slug": project.slug, "number": run.number, "item_id": disputed or items[0].id}
        ids[project.slug] |= {
            "job_id": jobs["import"],
            "jobs": jobs,
            "open": items.filter(needed__gt=0).last(),
        }
    project = Project.objects.get(slug="forum")
    with project.runs.get(number=1).predictions_file.open("rb") as file:
        rows = Predictions.from_bytes(file.read())
    first, second = waiting(project).order_by("id")[:2]
    draft, person = secrets.token_hex(8), project.memberships.get(user__username="annotator3")
    session[uploads.draft_key(project, draft)] = Order(uploads.keep([_file()])).to_json()
    session.save()
    ids["forum"] |= {
        "id": int(rows.item_ids[rows.truth != rows.predicted][0]),
        "label_id": project.labels.get(key="harmful").id,
        "unknown": project.labels.get(key="unknown").id,
        "harmless": project.labels.get(key="harmless").id,
        "annotator_id": person.user.annotators.get().id,
        "membership_id": person.id,
        "user_id": person.user_id,
        "token_id": create_token(project)[0].id,
        "submission_id": first.id,
        "ruled": (second.id, rule_on_submission(project, second.id, "delete", None, owner).id),
        "erasure_id": project.erasures.create(posts=1, masked=0, runs=[1]).id,
        "preview": project.jobs.create(kind="erasure", state="cancelled", parameters={}).id,
        "gold": project.gold.values_list("item_id", flat=True)[0],
        "labelled": Item.objects.filter(label__project=project, origin="consensus")[0].id,
        "waiting": list(Item.objects.of(project).filter(needed__gt=0).values_list("id", flat=True)[:10]),
        "invitation": invite(project, Role.ANNOTATOR),
        "secret": password_link(person.user, owner),
        "draft": draft,
        "name": "report.html",
    }
    return ids


def _file() -> "ContentFile[bytes]":
    return ContentFile("\n".join(f"{TEXT}{number}" for number in range(1000)).encode(), "posts.txt")


def listed_calls(ids: dict[str, dict[str, Any]]) -> list[Call]:
    def call(words: str, body: Any = None, **values: Any) -> Call:
        return Call(words, body, tuple(values.items()))

    def both(words: str, body: Any = None, **values: Any) -> list[Call]:
        """The page, and the API's address of the same name."""
        return [call(words, body, **values), call(words.replace(" ", " api-", 1), body, **values)]

    own, harmful = ids["forum"], {"label": "harmful"}
    jobs, (submission, event) = own["jobs"], own["ruled"]
    filters = ["q=野球", "q=存在しない語句", "label=harmful", "annotator=annotator3"]
    filters += [f"state={state}" for state in ("labelled", "unlabelled", "disputed", "tied", "rule")]
    errors = ["", "&q=い", "&thread=pt7", "&column=board&value=news", "&annotator=annotator3", "&reviewed=no"]
    overlap = {
        "annotations_per_item": 2,
        "overlap_percent": 50,
        "extra_annotations": 0,
        "consensus": "majority",
    }
    question = {"text": TEXT * 5, "author": "user1"}
    common = ("dashboard", "browse", "label", "labels")
    pairs = {"count": 100, "same_percent": 50, "references": 3, "min_length": 20, "seed": 0}
    goal = {**harmful, "kind": "precision", "precision": 0.5, "target": 0.5}
    scan = ids["pairs"]["jobs"]["scan"]
    return [
        *(call(f"GET {name}?{each}") for name in ("browse", "api-items") for each in filters),
        *(call(f"GET run-items{ERRORS}{each}") for each in errors),
        *(call(f"GET {name} @{slug}") for slug in ELSEWHERE for name in common),
        *(call(f"GET {name} @pairs") for name in ("test-set", "import", "queue-order")),
        call("GET browse?page=100"),
        *(call(f"GET {name}?run=2") for name in ("run-against", "api-against", "api-against-items")),
        call("GET gold?q=野球"),
        call("GET gold?q=存在しない語句"),
        call("GET agreement-items?disputed=1"),
        call("GET relabel?label=harmful"),
        call("GET api-relabelling?annotator=annotator3"),
        call(f"GET api-predictions{ERRORS}"),
        call("GET perspective-discovery?version=v1alpha1"),
        call("GET erasure-job", job_id=own["preview"]),
        call("GET join", secret=own["invitation"]),
        call("GET retrain-ended", job_id=jobs["run"]),
        *both("GET learning-curve", job_id=ids["sentences"]["jobs"]["learning-curve"]),
        *both("GET seed-finds", job_id=ids["sentences"]["jobs"]["seed-search"]),
        *both("GET comparison", number=1),
        call("GET scan-finding", job_id=scan),
        call("POST api-queue", {"opening": True}),
        call("POST review-cases"),
        call("POST api-review-queue", {}),
        call("POST api-moderation-queue", {}),
        call("POST api-ruling", harmful),
        call("PUT api-final-label", harmful),
        call("POST set-final-label", {"choice": own["label_id"]}),
        call("POST correct-label", {"label": own["label_id"], "truth": "harmless"}, item_id=own["id"]),
        *both("POST keep-ruling", {"use": "practice"}, item_id=own["gold"]),
        call("POST gold-item", item_id=own["labelled"]),
        call("PUT api-gold-item", {}, item_id=own["labelled"]),
        call("POST gold-sample", {"count": 10}),
        call("POST api-gold", {"count": 10}),
        call("POST gold-settings", {"check_every": 10}),
        call("POST annotator-aside", {"aside": "yes"}),
        call("PUT api-annotator-aside", {"set_aside": True}),
        call("POST overlap", overlap),
        call("PATCH api-overlap", overlap),
        call("POST relabel?label=harmful", {"confirm": "1"}),
        call("POST api-relabelling", {"annotator": "annotator3", "confirm": True}),
        *both("POST labels", {"key": "spam"}),
        call("POST merge-label", {"into": "harmless"}, label_id=own["unknown"]),
        call("PATCH api-label", {"merge_into": own["harmless"]}),
        call("POST guidelines", SAID),
        call("POST new-project", {"name": "new", "task": "harmful"}),
        call("POST add-member", {"name": "newcomer", "role": Role.ANNOTATOR}),
        call("POST member", {"remove": "1"}),
        call("PATCH api-member", {"active": False}),
        call("POST change-account", {"action": "delete"}),
        call("DELETE api-account"),
        call("POST import", {"text": TEXT}),
        call("POST api-imports", lambda: {"file": _file(), "preview": True}),
        *both("POST draw-pairs", pairs),
        call("POST api-recut", {"at": 2}, item_id=ids["sentences"]["open"].id),
        call("POST retrain", {"method": "naive-bayes"}),
        call("POST api-runs", {"method": "naive-bayes"}),
        call("POST compare", {"method": "naive-bayes"}),
        call("POST api-comparisons", {"methods": ["naive-bayes"]}),
        *both("POST learning-curves", {"method": "naive-bayes"}),
        *both("POST activate-run", number=2),
        call("POST cancel-comparison", number=1),
        call("POST import-remove", {}),
        call("POST erase", {"author": "poster00100"}),
        call("POST api-erasures", {"post": "p7"}),
        call("POST run-thresholds", {"thresholds": "0.3,0.7"}),
        call("POST keep-goal", goal),
        call("PUT api-goal", goal),
        call("POST review-error", {"cause": "irony"}),
        call("POST api-error-causes", {"name": "irony"}),
        call("PUT api-error-flag", {"note": TEXT}),
        call("POST run-try", SAID),
        call("POST api-try", SAID),
        *both("POST test-set", {"percent": 20, "seed": 0}),
        call("POST queue-order", {"order": "random"}),
        call("PUT api-order", {"order": "random"}),
        call("POST seed-search", {"words": "野球"}),
        call("POST api-seed-searches", {"post": "p7"}),
        call("POST first-in-queue", {"item": own["waiting"]}),
        call("POST api-first-in-queue", {"items": own["waiting"]}),
        call("DELETE api-first-in-queue"),
        call("PUT api-word-list", {"words": ["アホ"]}),
        call("POST rule-labels", {"action": "apply"}),
        call("DELETE api-rule-labels"),
        *both("POST check-draft", SAID),
        *both("POST project-check-draft", SAID),
        *both("POST who-wrote", {"text": TEXT * 20}),
        *both("POST same-author", question),
        *both("POST scan", {}),
        call("POST try-patterns", SAID),
        call("POST api-pattern-hits", SAID),
        call("POST filter-try", SAID),
        call("POST api-score", SAID),
        call("POST openai-moderations", {"input": TEXT, "model": "forum"}),
        call("POST perspective-analyze", {"comment": SAID, "requestedAttributes": {"TOXICITY": {}}}),
        call("POST api-submissions", {"id": "new", **SAID}),
        call("POST api-moderation-ruling", {"action": "delete"}),
        call("POST undo-moderation", {"cursor": event}, submission_id=submission),
        call("POST api-undo-moderation", {"cursor": event}, submission_id=submission),
    ]  # fmt: skip
