import re
from datetime import timedelta

from django.test import Client
from django.utils import timezone

from annotation.models import Invitation, Role, User
from annotation.people.invitations import first_account_secret, invite
from annotation.people.members import annotator_of


def join(secret, username):
    fields = {"username": username, "password1": "a long phrase", "password2": "a long phrase"}
    return Client().post(f"/join/{secret}/", fields)


def test_the_first_account_link_works_once_and_makes_the_administrator(db):
    secret, other = first_account_secret(), first_account_secret()
    assert join(secret, "first").status_code == 302
    assert join(secret, "second").status_code == join(other, "second").status_code == 422
    assert list(User.objects.values_list("username", "is_superuser")) == [("first", True)]
    assert first_account_secret() is None


def test_an_invitation_admits_one_person_in_its_role(project):
    secret = invite(project, Role.REVIEWER)
    join(secret, "田中")
    assert join(secret, "second").status_code == 422
    assert project.memberships.values_list("user__username", "role", "user__is_superuser").get() == (
        "田中",
        Role.REVIEWER,
        False,
    )


def test_an_expired_invitation_admits_nobody(project):
    secret = invite(project, Role.ANNOTATOR)
    Invitation.objects.update(expires=timezone.now() - timedelta(seconds=1))
    assert "expired" in join(secret, "late").text
    assert not User.objects.exists()


def test_an_invitation_never_lowers_a_role(project, member):
    member(Role.OWNER).post(f"/join/{invite(project, Role.ANNOTATOR)}/")
    assert project.memberships.get().role == Role.OWNER


def test_an_owner_on_localhost_gets_a_link_that_others_can_reach(member, settings):
    owner = member(Role.OWNER)

    def page():
        return owner.post("/p/forum/settings/members/", {"role": Role.ANNOTATOR}, HTTP_HOST="localhost").text

    assert "Only this computer" in page()
    settings.PUBLIC_URL = "http://127.0.0.2:8000"
    assert 'value="http://127.0.0.2:8000/join/' in page()


def test_the_last_owner_cannot_step_down(project, member):
    owner = member(Role.OWNER)
    address = f"/p/forum/settings/members/{project.memberships.get().id}/"
    assert owner.post(address, {"role": Role.ANNOTATOR}).status_code == 422
    assert owner.post(address, {"remove": ""}).status_code == 422


def test_a_namesake_does_not_inherit_an_imported_annotators_labels(project, add_posts, member):
    add_posts([{"text": "一", "label": "harmful", "annotator": "annotator1"}])
    assert annotator_of(project, member(Role.ANNOTATOR).user).name == "annotator1 (2)"


def test_a_token_acts_as_its_owner_until_revoked(member):
    browser = member(Role.RESEARCHER)
    secret = re.search(r"mwk_[\w-]+", browser.post("/account/", {"name": "script"}).text)[0]
    program = Client(headers={"Authorization": f"Bearer {secret}"}, enforce_csrf_checks=True)
    made = program.post("/api/projects/", {"name": "掲示板 調査", "labels": ["a", "b"]}, "application/json")
    assert (made.json()["slug"], made.json()["role"]) == ("掲示板-調査", "owner")
    assert secret not in browser.get("/account/").text
    browser.post(f"/account/tokens/{browser.user.tokens.get().id}/revoke/")
    assert program.get("/api/projects/").status_code == 401
