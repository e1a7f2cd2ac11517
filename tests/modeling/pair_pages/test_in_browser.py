from playwright.sync_api import expect

from tests.modeling.pair_pages.forum import SMALL, post, write_forum


def test_pairs_are_drawn_labelled_retrained_and_reviewed(server, page, tmp_path):
    server.command(
        "import", write_forum(tmp_path / "forum.jsonl"), "--project", "forum", "--task", "author-pair"
    )
    page.goto("/p/forum/draw-pairs/")
    page.fill("[name=count]", "4")
    page.click("main form button")
    page.click("text=Next: label the pairs")
    expect(page.locator("#guidelines")).to_be_visible()
    page.keyboard.press("Escape")
    for done, key in enumerate("1212", 1):
        expect(page.locator("#pair")).to_be_visible()
        page.keyboard.press(key)
        expect(page.locator("#count")).to_contain_text(f"{done} of 4")
    expect(page.locator("#sending")).to_have_text("All saved")

    page.goto("/p/forum/dashboard/")
    page.click("#retrain summary")
    for name, value in SMALL.items():
        page.fill(f"[name='auto.{name}']", str(value))
    page.click("#retrain-button")
    page.wait_for_url("**/runs/1/", timeout=120_000)
    expect(page.locator(".chart.drawn")).to_have_count(4)
    alarms, passed = (
        page.locator("[data-complement][data-class='0'] strong"),
        page.locator("[data-cell='0,0']"),
    )
    page.locator("#threshold").press("End")
    expect(passed).to_contain_text("100%")
    expect(alarms).to_have_text("0.000")

    page.locator("#people tbody a").first.click()
    expect(page.locator("#item-count")).to_contain_text("Cases: 4.")
    page.get_by_role("link", name="Open side by side").first.click()
    expect(page.locator("#questioned mark").first).to_be_visible()
    expect(page.locator("#references .post")).to_have_count(3)
    page.click(".correction button:has-text('Unknown')")
    expect(page.locator(".correction [aria-pressed=true]")).to_have_text("Unknown")
    assert server.command("export", "--project", "forum").count('"unknown"') >= 1

    page.click("text=Same author?")
    page.fill("[name=author]", "user3")
    page.fill("[name=text]", post(3, 20))
    page.click("#compare")
    expect(page.locator("#verdict")).to_contain_text("points to the same author")
    page.click("text=Scan the accounts")
    page.click("#start-scan")
    expect(page.locator("#accounts > li")).to_have_count(20)
