from collections.abc import Collection

from django.db.models import CASCADE, ManyToOneRel, Model

from annotation.statements import rows_for


def relations_to(model: type[Model]) -> list[ManyToOneRel]:
    """Every foreign key to it. `_meta.related_objects` leaves out those whose `related_name` is "+"."""
    return [each for each in model._meta.get_fields(include_hidden=True) if isinstance(each, ManyToOneRel)]


def delete_rows(model: type[Model], ids: Collection[int]) -> None:
    """As `delete()`, which would take several times as long to load them first."""
    for relation in relations_to(model):
        assert relation.on_delete is CASCADE
        relation.field.model._base_manager.filter(**{f"{relation.field.name}__in": ids}).delete()
    rows_for(f"DELETE FROM {model._meta.db_table} WHERE id IN ({{}})", ids)
