"""Walks every URL, with every method, as every role and as an outsider."""

import tomllib
from pathlib import Path

import pytest
from django.db import transaction
from django.test import Client
from django.urls import get_resolver, reverse

from annotation.models import Role, User
from annotation.projects import create_project

TABLES = [tomllib.loads(path.read_text("utf-8")) for path in Path(__file__).parent.glob("roles/*.toml")]


def listed(who):
    return {name for table in TABLES for name in table.get(who, ())}


PUBLIC, SIGNED_IN = listed("public"), listed("signed_in")
# Any other address needs a researcher. "METHOD name" overrides "name".
ADMINISTRATOR = max(Role) + 1
NEEDS = {role: listed(role.name.lower()) for role in Role} | {ADMINISTRATOR: listed("administrator")}
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")


def every_url(patterns):
    for pattern in patterns:
        if hasattr(pattern, "url_patterns"):
            yield from every_url(pattern.url_patterns)
        else:
            yield pattern


URLS = {pattern.name: list(pattern.pattern.converters) for pattern in every_url(get_resolver().url_patterns)}


def needed_role(method, name):
    for key in (f"{method} {name}", name):
        for role, names in NEEDS.items():
            if key in names:
                return role
    return 0 if name in SIGNED_IN else Role.RESEARCHER


def answers(client, name):
    address = reverse(name, kwargs={key: "forum" if key == "slug" else 1 for key in URLS[name]})
    for method in METHODS:
        with transaction.atomic():
            response = client.generic(method, address)
            transaction.set_rollback(True)
        if response.status_code != 405:
            yield method, response


def test_the_table_names_only_real_addresses():
    assert {key.split()[-1] for keys in (PUBLIC, SIGNED_IN, *NEEDS.values()) for key in keys} <= set(URLS)


@pytest.mark.parametrize("name", sorted(set(URLS) - PUBLIC))
def test_each_address_admits_exactly_the_roles_that_it_should(project, member, name):
    for _, response in answers(Client(), name):
        assert response.status_code == 401 or response["Location"].startswith("/sign-in/")

    outsider = Client()
    outsider.force_login(User.objects.create_user("outsider"))
    for method, response in answers(outsider, name):
        if "slug" in URLS[name]:
            assert response.status_code == 404, method
        else:
            assert (response.status_code == 403) == (needed_role(method, name) > 0), method

    for role in Role:
        for method, response in answers(member(role), name):
            assert response.status_code < 500
            assert (response.status_code == 403) == (role < needed_role(method, name)), (role, method)


def test_another_projects_rows_are_out_of_reach(project, member):
    owner = member(Role.OWNER)
    other = create_project("other", "harmful", User.objects.create_user("someone"))
    label, membership = other.labels.first(), other.memberships.get()
    assert owner.post(f"/p/forum/settings/labels/{label.id}/retire/").status_code == 404
    assert owner.post(f"/p/forum/settings/members/{membership.id}/", {"remove": ""}).status_code == 404
