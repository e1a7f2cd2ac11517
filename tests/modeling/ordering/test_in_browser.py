import json

from playwright.sync_api import expect

from tests.modeling import corpus


def test_from_seed_words_to_a_queue_that_the_model_orders(page, server, tmp_path):
    rows = [{"text": f"{n}番の先生は{'親切' if n < 30 else '馬鹿'}だよね"} for n in range(40)]
    rows += [{"text": text, "label": label} for text, label in corpus.posts()]
    path = tmp_path / "posts.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    server.command("import", path, "--project", "forum", "--task", "harmful")

    page.goto("/p/forum/team/order/")
    expect(page.locator("#coming")).to_contain_text("There is no model yet")
    page.click("text=Search for examples")
    page.get_by_label("Words, one a line").fill("馬鹿")
    page.click("text=Find these words")
    expect(page.locator("#finds mark")).to_have_count(10)
    page.locator("#finds [name=item]").first.uncheck()
    page.click("text=Put the ticked ones first")
    page.click("#coming summary")
    expect(page.locator("#coming li").first).to_contain_text("31番")
    page.click("text=Send them back")

    server.command("train", "--project", "forum", "--method", "linear")
    page.check("[value=likeliest]")
    page.click("text=Save and reorder")
    expect(page.locator("#coming")).to_contain_text("Looking for: Harmful")
    expect(page.locator("#coming li").first).to_contain_text("馬鹿")
    expect(page.locator("#coming li").nth(4)).to_contain_text("Drawn at random")
