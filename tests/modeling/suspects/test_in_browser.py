import json

from playwright.sync_api import expect

from tests.modeling.corpus import posts


def test_a_researcher_follows_a_weak_slice_and_settles_suspects_by_keyboard(server, page, tmp_path):
    rows = [{"text": text, "label": key, "board": "news"} for text, key in posts()]
    # One board's labels are all the wrong way round.
    rows += [
        {"text": text, "label": "harmless" if key == "harmful" else "harmful", "board": "vip"}
        for text, key in posts()[::9]
    ]
    path = tmp_path / "posts.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    server.command("import", path, "--project", "forum", "--task", "harmful")
    server.command("train", "--project", "forum", "--method", "linear")

    page.goto("/p/forum/runs/1/")
    page.get_by_role("link", name="Weak slices").click()
    expect(page.locator(".slice h2").first).to_have_text("“board” is “vip”")
    page.get_by_role("link", name="See the 10 errors").click()
    expect(page.locator(".tested")).to_have_count(10)

    page.goto("/p/forum/runs/1/suspects/")
    suspects = page.locator(".tested")
    expect(suspects.first).to_contain_class("current")
    count = suspects.count()
    for key in "ajjc":
        page.keyboard.press(key)
    expect(suspects.nth(0)).to_contain_text("Changed to")
    expect(suspects.nth(2)).to_contain_text("Label confirmed")
    page.reload()
    expect(suspects).to_have_count(count - 2)
