import pytest


@pytest.fixture
def context(browser):
    with browser.new_context(locale="en-GB") as opened:
        opened.set_default_timeout(120_000)
        yield opened
