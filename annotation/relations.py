from django.db.models import ManyToOneRel, Model


def relations_to(model: type[Model]) -> list[ManyToOneRel]:
    """Every foreign key to it. `_meta.related_objects` leaves out those whose `related_name` is "+"."""
    return [each for each in model._meta.get_fields(include_hidden=True) if isinstance(each, ManyToOneRel)]
