"""A finished scan's accounts, with their posts as they are today."""

from collections.abc import Sequence
from typing import Any

from annotation.models import Project


def with_posts(project: Project, accounts: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """Posts that have been removed since the scan are left out."""
    ids = [id for account in accounts for each in account["least_alike"] for id in each["posts"]]
    posts = project.posts.only("project", "external_id", "text").in_bulk(ids)
    return [
        {name: account[name] for name in ("author", "texts", "above_threshold")}
        | {
            "least_alike": [
                each | {"posts": [posts[id] for id in each["posts"] if id in posts]}
                for each in account["least_alike"]
            ]
        }
        for account in accounts
    ]
