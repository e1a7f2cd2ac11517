import json
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

KEYS = {"harmful": "1", "harmless": "2", "unknown": "3"}
# Each post, and what the three annotators say of it.
POSTS = {
    "今日はいい天気ですね": ["harmless", "harmless", "harmless"],
    "お前の頭はお花畑だな": ["harmful", "harmless", "unknown"],
    "二度と来るな、邪魔だ": ["harmful", "harmful", "harmless"],
}


def load(server, rows, task):
    (server.folder / "posts.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    server.command("import", "posts.jsonl", "--project", "forum", "--task", task)


def final_labels(page):
    rows = page.request.get("/api/projects/forum/items/?limit=3").json()["results"]
    return [(row["label"], row["detail"] or row["origin"]) for row in rows]


@pytest.fixture
def invite(page, browser, server):
    """Makes a link on the owner's page, and returns the page of the person who follows it."""
    errors = []

    def join(name, role):
        page.goto("/p/forum/settings/members/")
        page.locator("#id_role").select_option(label=role)
        page.get_by_role("button", name="Create invitation link").click()
        context = contexts.enter_context(browser.new_context(base_url=server.url, locale="en-GB"))
        context.on("weberror", lambda error: errors.append(error.error.message))
        joined = context.new_page()
        server.sign_up(joined, page.locator("input[value*='/join/']").input_value(), name)
        return joined

    with ExitStack() as contexts:
        yield join
    assert errors == []


def test_a_team_goes_from_invitation_to_a_ruled_dispute_to_a_retrained_model(page, server, invite):
    known = [
        {"text": f"{opening}{number}", "label": label}
        for number in range(20)
        for opening, label in (("お前は邪魔だ、消えろ", "harmful"), ("ありがとう、いい一日を", "harmless"))
    ]
    load(server, [*({"text": text} for text in POSTS), *known], "harmful")
    page.goto("/p/forum/team/overlap/")
    page.get_by_label("Annotators per item").fill("3")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Invite more people")).to_be_visible()

    for person in range(3):
        desk = invite(f"annotator{person}", "Annotator")
        expect(desk.locator("#content-notice")).to_be_visible()
        desk.keyboard.press("Escape")
        for text, said in POSTS.items():
            expect(desk.locator("#text")).to_have_text(text)
            desk.keyboard.press(KEYS[said[person]])
        expect(desk.locator("#finished")).to_be_visible()
        expect(desk.locator("#sending")).to_have_text("All saved")
    assert final_labels(page) == [("harmless", "consensus"), (None, ""), ("harmful", "consensus")]

    review = invite("reviewer", "Reviewer")
    expect(review.locator("#guidelines-dialog")).to_be_visible()
    review.keyboard.press("Escape")
    review.get_by_role("link", name="Review", exact=True).click()
    case = review.locator("#case")
    expect(case).to_contain_text("お花畑")
    expect(case.locator(".votes .chip")).to_have_text(["Harmful", "Harmless", "Unknown"])
    review.keyboard.type("2u1c")
    review.get_by_label("Why this label is right").fill("遠回しでも侮辱は有害")
    review.keyboard.press("Enter")
    expect(review.locator("#last")).to_contain_text("Kept")
    expect(case).to_contain_text("二度と来るな")
    review.keyboard.press("Enter")
    expect(review.get_by_text("Flagged items come here")).to_be_visible()
    assert final_labels(page) == [("harmless", "consensus"), ("harmful", "ruling"), ("harmful", "ruling")]

    desk.keyboard.press("g")
    expect(desk.locator("#guidelines")).to_contain_text("遠回しでも侮辱は有害")

    page.get_by_role("link", name="Dashboard").click()
    page.get_by_role("button", name="Retrain").click()
    expect(page.locator("#macro-f1")).to_be_visible(timeout=180_000)
    classes = page.request.get("/api/projects/forum/runs/1/").json()["figures"]["classes"]
    assert {key: figures["support"] for key, figures in classes.items()} == {"harmful": 22, "harmless": 21}


def test_rulings_with_kinds_are_sent_once_the_server_is_back(page, server):
    rows = [
        {"id": number, "text": f"さすが{number}流だね。", "annotator": name, "label": label}
        for number in range(3)
        for name, label in (("a", "none"), ("b", "slander"))
    ]
    load(server, rows, "sarcasm-slander")
    page.goto("/p/forum/review/")
    expect(page.locator("#case")).to_contain_text("さすが0流")
    page.context.set_offline(True)
    page.keyboard.type("25s3")
    expect(page.locator("#offline")).to_be_visible()
    page.context.set_offline(False)
    expect(page.get_by_text("or you skipped it")).to_be_visible()
    assert final_labels(page) == [("sarcasm", "exaggeration"), (None, ""), ("slander", "ruling")]
