"""An annotator at the labelling screen, who remembers what they pressed."""

import re

from playwright.sync_api import expect

from tests.faults.installation import posts

KEYS = {"1": "harmful", "2": "harmless"}


class Desk:
    def __init__(self, site, context):
        self.site, self.given = site, {}
        site.add_project("desk", posts(60))
        cookies = site.owner.cookies.items()
        context.add_cookies([{"name": name, "value": value, "url": site.url} for name, value in cookies])
        self.page = context.new_page()
        self.page.goto(f"{site.url}/p/desk/label/")
        expect(self.page.locator("#guidelines")).to_be_visible()
        self.page.keyboard.press("Escape")
        self.label("12")
        self.assert_all_stored_once()

    def label(self, keys):
        for key in keys:
            text = self.page.locator("#text")
            expect(text).to_have_text(re.compile("投稿"))
            shown = text.inner_text()
            assert shown not in self.given
            self.given[shown] = KEYS[key]
            self.page.keyboard.press(key)
            expect(text).not_to_have_text(shown)

    def assert_waiting(self, count, cause=""):
        expect(self.page.locator("#offline")).to_be_visible()
        expect(self.page.locator("#sending")).to_have_text(f"Unsent: {count}")
        expect(self.page.locator("#offline")).to_contain_text(cause)

    def stored(self):
        return self.site.rows(
            "SELECT post.text, label.key FROM annotation_annotation answer"
            " JOIN annotation_label label ON label.id = answer.label_id"
            " JOIN annotation_item item ON item.id = answer.item_id"
            " JOIN annotation_post post ON post.id = item.post_id"
        )

    def assert_all_stored_once(self):
        expect(self.page.locator("#sending")).to_have_text("All saved")
        expect(self.page.locator("#offline")).to_be_hidden()
        assert sorted(self.stored()) == sorted(self.given.items())
