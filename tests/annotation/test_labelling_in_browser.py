import json

import pytest
from playwright.sync_api import expect

from tests.server import PASSWORD, USERNAME

TEXTS = [f"投稿 {number} <img src=x> 😀" for number in range(30)]


@pytest.fixture
def desk(page, server):
    """The labelling screen, on its first item."""
    posts = server.folder / "posts.txt"
    posts.write_text("\n".join(TEXTS), encoding="utf-8")
    server.command("import", posts, "--project", "forum", "--task", "harmful")
    page.goto("/p/forum/label/")
    expect(page.locator("#guidelines")).to_contain_text("Harmful:")
    page.keyboard.press("Escape")
    shows(page, 0)
    return page


def shows(page, number):
    expect(page.locator("#text")).to_have_text(TEXTS[number])


def press(page, keys):
    for key in keys:
        page.keyboard.press(key)


def stored(page, server):
    expect(page.locator("#sending")).to_have_text("All saved", timeout=20_000)
    rows = map(json.loads, server.command("export", "--project", "forum").splitlines())
    return {TEXTS.index(row["text"]): row["label"] for row in rows if row["label"]}


def test_keys_label_undo_skip_flag_and_revise(desk, server):
    press(desk, "11u")
    shows(desk, 1)
    press(desk, "2sf")
    desk.keyboard.type("12 is unsure")
    desk.keyboard.press("Enter")
    expect(desk.locator("#note")).to_have_text("12 is unsure")
    press(desk, "3h")
    expect(desk.locator("#history button")).to_have_count(4)
    desk.locator("#history button").last.click()
    shows(desk, 0)
    desk.keyboard.press("2")
    shows(desk, 4)
    desk.get_by_role("button", name="Harmful").click()
    assert stored(desk, server) == {0: "harmless", 1: "harmless", 3: "unknown", 4: "harmful"}


def test_a_held_key_labels_once_and_keys_work_with_an_ime_on(desk, server):
    for _ in range(5):
        desk.keyboard.down("1")
    desk.keyboard.up("1")
    for key in ("Process", "２", "ふ"):
        desk.dispatch_event("body", "keydown", {"key": key, "code": "Digit2"})
    assert stored(desk, server) == {0: "harmful", 1: "harmless", 2: "harmless", 3: "harmless"}


def test_labels_survive_a_lost_connection_and_a_reload(desk, server):
    desk.context.route("**/queue/", lambda route: route.abort())
    press(desk, "121")
    expect(desk.locator("#offline")).to_be_visible()
    desk.on("dialog", lambda dialog: dialog.accept())
    desk.reload()
    expect(desk.locator("#sending")).to_have_text("Unsent: 3")
    desk.context.unroute("**/queue/")
    assert stored(desk, server) == {0: "harmful", 1: "harmless", 2: "harmful"}
    shows(desk, 3)


def test_labels_survive_a_server_restart(desk, server):
    server.process.kill()
    server.stop()
    press(desk, "12")
    expect(desk.locator("#offline")).to_be_visible()
    server.start()
    assert stored(desk, server) == {0: "harmful", 1: "harmless"}


def test_labels_survive_an_expired_sign_in(desk, server):
    desk.context.clear_cookies()
    press(desk, "21")
    desk.get_by_role("link", name="Sign in to send them").click()
    desk.fill("[name=username]", USERNAME)
    desk.fill("[name=password]", PASSWORD)
    desk.keyboard.press("Enter")
    shows(desk, 2)
    assert stored(desk, server) == {0: "harmless", 1: "harmful"}


def test_a_refused_answer_stays_in_view_and_blocks_no_other(desk, server):
    desk.evaluate(
        """async () => {
          const { Outbox } = await import("/static/annotation/outbox.js");
          const { outbox, now } = JSON.parse(document.getElementById("setup").textContent);
          new Outbox(outbox, now).add({ item: 999999 }, "a stray answer");
        }"""
    )
    press(desk, "1")
    expect(desk.locator("#refused")).to_contain_text("a stray answer — Item 999999 is not in this project.")
    assert stored(desk, server) == {0: "harmful"}


def test_a_flag_from_a_stale_tab_keeps_the_label_given_in_another(desk, server):
    other = desk.context.new_page()
    other.goto("/p/forum/label/")
    shows(other, 0)
    press(other, "1")
    assert stored(other, server) == {0: "harmful"}
    press(desk, ["f", "Enter"])
    expect(desk.locator("#flagged")).to_be_visible()
    assert stored(desk, server) == {0: "harmful"}


def test_changed_guidelines_interrupt_labelling(desk):
    settings = desk.context.new_page()
    settings.goto("/p/forum/settings/guidelines/")
    settings.fill("textarea", "Spam is harmful.")
    settings.click("main button.primary")
    press(desk, "1")
    expect(desk.locator("#guidelines ins")).to_have_text("Spam is harmful.")


def test_the_queue_runs_to_its_end(desk, server):
    for number in range(len(TEXTS)):
        shows(desk, number)
        desk.keyboard.press("2")
    expect(desk.locator("#finished")).to_be_visible()
    assert len(stored(desk, server)) == len(TEXTS)
