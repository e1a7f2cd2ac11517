import json
import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from tests.server import Server


def test_labels_given_while_an_erasure_holds_the_database_are_saved_afterwards(browser, tmp_path):
    (tmp_path / "posts.jsonl").write_text(
        "".join(f'{{"id": "p{n}", "text": "post {n}"}}\n' for n in range(4))
    )
    with Server(tmp_path, DATABASE_URL="") as server, browser.new_context(base_url=server.url) as context:
        server.command("import", "posts.jsonl", "--project", "forum", "--task", "harmful")
        owner, desk = context.new_page(), context.new_page()
        server.sign_up(owner)
        owner.goto("/p/forum/settings/erase/")
        owner.get_by_label("The post's id").fill("p3")
        owner.get_by_role("button", name="Show what would go").click()
        expect(owner.get_by_text("Erase these for good?")).to_be_visible()
        desk.clock.install()
        desk.goto("/p/forum/label/")
        desk.click("dialog[open] button")
        expect(desk.locator("#text")).to_have_text("post 0")

        # The lock of a long VACUUM, held for longer than the labelling screen waits for an answer.
        with closing(sqlite3.connect(tmp_path / "data" / "miwake.sqlite3", timeout=30)) as database:
            database.execute("BEGIN IMMEDIATE")
            with desk.expect_request("**/queue/"):
                desk.keyboard.type("12")
            desk.clock.fast_forward(20_000)
            expect(desk.locator("#offline")).to_be_visible()
            owner.get_by_role("button", name="Erase for good").click(no_wait_after=True)
            desk.keyboard.press("1")
        expect(owner.get_by_text("The text has been erased")).to_be_visible()
        expect(desk.locator("#sending")).to_have_text("All saved")
        rows = map(json.loads, server.command("export", "--project", "forum").splitlines())
        assert [row["label"] for row in rows] == ["harmful", "harmless", "harmful"]
