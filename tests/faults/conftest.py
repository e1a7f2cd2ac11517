import pytest
from playwright.sync_api import expect


@pytest.fixture
def context(browser):
    with browser.new_context(locale="en-GB") as opened:
        opened.set_default_timeout(120_000)
        expect.set_options(timeout=120_000)
        yield opened
    expect.set_options(timeout=30_000)
