import re
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from annotation.models import Annotation, Lease, Role, User
from annotation.models.sign_in import PasswordLink, SignInAttempt
from annotation.people.tokens import create_token
from annotation.projects import create_project

PASSWORD = "a long enough password"
NEW = {"new_password1": PASSWORD, "new_password2": PASSWORD}


@pytest.fixture
def owner(member):
    return member(Role.OWNER)


@pytest.fixture
def admin(db):
    client = Client()
    client.user = User.objects.create_superuser("root")
    client.force_login(client.user)
    return client


def act(owner, person, action):
    place = person.user.memberships.get(project__slug="forum")
    return owner.post(f"/p/forum/settings/members/{place.id}/", {"action": action})


def link_in(response):
    return re.search(r'value="http://testserver(/password/\S+)"', response.text)[1]


def with_token(user):
    return Client(headers={"Authorization": f"Bearer {create_token(user, 'script')}"})


def admitted(client):
    return client.get("/api/projects/").status_code == 200


def test_a_new_name_makes_an_account_whose_link_works_once(owner):
    link = link_in(owner.post("/p/forum/settings/members/add/", {"name": "ｈａｎａ", "role": 20}))
    hana = Client()
    assert hana.post(link, dict.fromkeys(NEW, "short")).status_code == 422
    hana.post(link, NEW)
    assert hana.get("/api/projects/forum/").status_code == 200
    assert Client().post(link, NEW).status_code == 422
    assert Client().login(username="hana", password=PASSWORD)


def test_an_owner_adds_people_of_their_own_projects_but_no_stranger(owner):
    friend = User.objects.create_user("friend")
    create_project("second", "harmful", owner.user).memberships.create(user=friend, role=Role.ANNOTATOR)
    User.objects.create_user("stranger")
    answers = [
        owner.post("/api/projects/forum/members/", {"name": name, "role": "reviewer"})
        for name in ("friend", "Friend", "stranger", "two words")
    ]
    assert [answer.status_code for answer in answers] == [201, 422, 422, 422]
    assert answers[0].json().items() >= {"name": "friend", "role": "reviewer", "link": None}.items()


def test_a_new_password_ends_the_old_sessions_and_tokens(owner, member):
    person = member(Role.ANNOTATOR)
    script, first = with_token(person.user), link_in(act(owner, person, "reset"))
    second = link_in(act(owner, person, "reset"))
    assert admitted(person)
    assert Client().post(first, NEW).status_code == 422
    assert Client().post(second, NEW).status_code == 302
    assert (admitted(person), admitted(script)) == (False, False)


def test_a_link_expires(owner, member):
    link = link_in(act(owner, member(Role.ANNOTATOR), "reset"))
    PasswordLink.objects.update(expires=timezone.now())
    assert Client().post(link, NEW).status_code == 422


@pytest.mark.parametrize("gain", ["another project", "the site"])
def test_an_owner_cannot_take_over_an_account_with_further_rights(owner, member, gain):
    person = member(Role.ANNOTATOR)
    earlier = link_in(act(owner, person, "reset"))
    if gain == "the site":
        User.objects.filter(id=person.user.id).update(is_superuser=True)
    else:
        other = create_project("other", "harmful")
        for user in (person.user, owner.user):
            other.memberships.create(user=user, role=Role.ANNOTATOR)
    assert [act(owner, person, action).status_code for action in ("reset", "disable")] == [422, 422]
    assert Client().post(earlier, NEW).status_code == 422


def test_disabling_ends_sessions_and_tokens_for_good_and_returns_leases(owner, member, add_posts, turn):
    add_posts(3)
    person = member(Role.ANNOTATOR)
    script = with_token(person.user)
    turn(person, tab="a", want=3)
    assert Lease.objects.count() == 3
    act(owner, person, "disable")
    assert (Lease.objects.count(), admitted(script)) == (0, False)
    act(owner, person, "enable")
    assert User.objects.get(id=person.user.id).is_active
    assert (admitted(person), admitted(script)) == (False, False)


def test_an_owner_cannot_undo_what_the_administrator_disabled(owner, member, admin):
    person = member(Role.ANNOTATOR)
    address = f"/api/accounts/{person.user.id}/"
    assert admin.patch(address, {"active": False}, "application/json").json()["active"] is False
    assert act(owner, person, "enable").status_code == 422
    assert owner.get("/accounts/").status_code == 404
    assert owner.patch(address, {"active": True}, "application/json").status_code == 404


def test_labels_outlive_an_account_and_do_not_pass_to_a_namesake(member, admin, add_posts, turn, project):
    item, person = add_posts(1)[0], member(Role.ANNOTATOR)
    turn(person, {"item": item, "label": "harmful"})
    assert "annotator1" in admin.get("/accounts/").text
    admin.post(f"/accounts/{person.user.id}/", {"action": "delete"})
    namesake = Client()
    namesake.post(
        link_in(admin.post("/p/forum/settings/members/add/", {"name": "annotator1", "role": 10})), NEW
    )
    turn(namesake)
    kept = Annotation.objects.get()
    assert (kept.annotator.name, kept.annotator.user, kept.item.label.key) == ("annotator1", None, "harmful")


def test_the_command_lets_the_administrator_back_in_and_never_removes_them(admin):
    output = StringIO()
    call_command("account", "--reset", "root", "--site", "", stdout=output)
    Client().post(output.getvalue().strip(), NEW)
    assert Client().login(username="root", password=PASSWORD)
    with pytest.raises(CommandError, match="needs its administrator"):
        call_command("account", "--delete", "root")


def sign_in(password, client=None, address="192.0.2.1"):
    fields = {"username": "hana", "password": password}
    return (client or Client()).post("/sign-in/", fields, REMOTE_ADDR=address).status_code == 302


def test_guessing_is_stopped_for_a_while_and_only_where_it_came_from(db):
    User.objects.create_user("hana", password=PASSWORD)
    assert not any(sign_in("guess") for _ in range(12))
    assert not sign_in(PASSWORD)
    assert sign_in(PASSWORD, address="192.0.2.2")
    assert SignInAttempt.objects.update(at=timezone.now() - timedelta(minutes=16)) == 8
    assert sign_in(PASSWORD)


def test_guesses_from_many_addresses_do_not_lock_out_a_known_browser(db):
    User.objects.create_user("hana", password=PASSWORD)
    own = Client()
    assert sign_in(PASSWORD, own)
    own.post("/sign-out/")
    assert not any(sign_in("guess", address=f"192.0.2.{number % 5}") for number in range(40))
    assert not sign_in(PASSWORD, address="192.0.2.99")
    assert sign_in(PASSWORD, own)
