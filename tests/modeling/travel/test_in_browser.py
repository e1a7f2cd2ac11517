import json

from playwright.sync_api import expect

from tests.modeling.travel.files import fitted, members_of, save


def test_a_model_is_loaded_served_and_downloaded_again(page, server, tmp_path):
    (tmp_path / "posts.jsonl").write_text(json.dumps({"text": "こんにちは"}), encoding="utf-8")
    server.command("import", "posts.jsonl", "--project", "forum", "--task", "harmful")
    page.goto("/p/forum/models/")
    file = save(tmp_path / "a.miwake", members_of(fitted("naive-bayes"), "naive-bayes"))
    page.set_input_files("#file", file)
    page.get_by_role("button", name="Load the model").click()
    expect(page.get_by_text("loaded as run 1, and is now the active model")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download (Run 1)").click()
    assert download.value.suggested_filename == "forum-run1.miwake"
    assert (
        json.loads(server.command("score", "--project", "forum", input="監督は無能だ"))["label"] == "harmful"
    )
