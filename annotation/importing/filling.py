"""Give posts the columns that they lacked."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from django.db import connection

from annotation.formats.cells import batches, to_json
from annotation.importing.values import POST_COLUMNS, Column
from annotation.models import Post, Source


def fill_posts(fillings: Mapping[int, Mapping[Column, Any]]) -> None:
    """By post id. Call it inside the transaction that publishes the import."""
    added: dict[int, dict[str, None]] = defaultdict(dict)
    for ids in batches(fillings, 2000):
        changes = defaultdict(list)
        posts = Post.objects.filter(id__in=ids).values_list("id", "source_id", "extra")
        for post_id, source_id, extra in posts:
            more = {}
            for column, value in fillings[post_id].items():
                if isinstance(column, int):
                    changes[POST_COLUMNS[column]].append((value, post_id))
                else:
                    more[column] = value
            if more:
                changes["extra"].append((to_json((extra or {}) | more), post_id))
                added[source_id] |= dict.fromkeys(more)
        quote = connection.ops.quote_name
        # `bulk_update` builds a CASE for every row, which would hold the project's lock many times as long.
        with connection.cursor() as cursor:
            for name, rows in changes.items():
                cursor.executemany(
                    f"UPDATE {quote(Post._meta.db_table)} SET {quote(name)} = %s WHERE id = %s", rows
                )
    for source in Source.objects.filter(id__in=added):
        source.columns = list(dict.fromkeys(source.columns) | added[source.id])
        source.save(update_fields=["columns"])
