import re
from html import unescape

import pytest

from annotation.models import Role


@pytest.mark.parametrize(("tested", "warned"), [(16, True), (400, False)])
def test_the_page_says_when_the_model_was_barely_tested(run, member, tested, warned):
    run.figures["support"] = tested
    run.save()
    assert (f"tested on only {tested} items" in member(Role.OWNER).get("/p/forum/filter/").text) == warned


def test_the_page_shows_a_call_that_submits_a_post(forum, listed, member):
    page = unescape(member(Role.OWNER).get("/p/forum/filter/").text)
    address, body = re.search(r"curl (\S+/submissions/) .*?-d '(.*?)'", page, re.DOTALL).groups()
    assert forum.post(address, body, "application/json").json()["submission"]
