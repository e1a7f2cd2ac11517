import json

from playwright.sync_api import expect

from tests.modeling.corpus import posts


def test_a_researcher_mends_a_parameter_retrains_and_lands_on_the_run(server, page, tmp_path):
    rows = "\n".join(json.dumps({"text": text, "label": label}) for text, label in posts())
    (tmp_path / "posts.jsonl").write_text(rows, encoding="utf-8")
    server.command("import", "posts.jsonl", "--project", "forum")
    page.goto("/p/forum/dashboard/")
    page.click("#retrain summary")
    page.check("[value=naive-bayes]")
    expect(page.locator("[name='linear.c']")).to_be_hidden()
    page.fill("[name='naive-bayes.alpha']", "0")
    page.click("#retrain-button")
    expect(page.locator("#retrain-outcome")).to_contain_text("alpha must be a number from")

    page.fill("[name='naive-bayes.alpha']", "2")
    page.click("#retrain-button")
    expect(page.locator("#retrain progress")).to_be_visible()
    assert page.locator("#retrain").count() == 1
    page.wait_for_url("**/runs/1/", timeout=60_000)
    answer = json.loads(server.command("score", "--project", "forum", input="無能だよね"))
    assert (answer["label"], answer["reasons"][0]["text"]) == ("harmful", "無能")
