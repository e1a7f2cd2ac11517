"""axe-core on every page, with its sections unfolded, and on the colours of dark mode too."""

import os

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from django.urls import reverse

from tests.test_permissions import URLS
from tests.tour import Installation, is_page, walk

pytestmark = pytest.mark.skipif(bool(os.environ.get("DATABASE_URL")), reason="runs in the pass on SQLite")

UNFOLD = "() => document.querySelectorAll('details:not([name])').forEach(section => section.open = true)"
CHECK = """async only => {
    await new Promise(requestAnimationFrame);
    const { violations } = await axe.run({ resultTypes: ["violations"], ...(only && { runOnly: only }) });
    return violations.flatMap(({ id, nodes }) => nodes.slice(0, 3).map(
        node => `${location.pathname} ${id}: ${node.html.slice(0, 120)} ${node.any[0]?.message}`
    ));
}"""


def violations(page):
    page.evaluate(UNFOLD)
    page.wait_for_function("() => !document.querySelector('.htmx-request')")
    page.evaluate(AXE_SCRIPT)
    found = page.evaluate(CHECK, None)
    page.emulate_media(color_scheme="dark")
    found += page.evaluate(CHECK, ["color-contrast"])
    page.emulate_media(color_scheme="light")
    return found


def test_every_page_passes_axe(server, browser):
    installation = Installation(server)
    found, reached = [], set()
    with installation.context(browser, locale="en-GB") as context:
        page = context.new_page()
        for names in walk(page, installation.addresses):
            reached |= names
            found += violations(page)
        context.clear_cookies()
        page.goto("/sign-in/")
        found += violations(page)
        page.goto("/nowhere/")
        found += violations(page)
    assert not found, "\n".join(found)

    def answers_get(name):
        arguments = {key: installation.slug if key == "slug" else 1 for key in URLS[name]}
        address = server.url + reverse(name, kwargs=arguments)
        return installation.owner.get(address, allow_redirects=False).status_code != 405

    # Only a project of over 10,000 posts has that one, and it shows no more than a job's progress.
    assert {name for name in set(URLS) - reached if is_page(name) and answers_get(name)} == {"erasure-job"}
