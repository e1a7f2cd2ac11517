import json

from playwright.sync_api import expect

POSTS = "番,つぶやき,判定\n1,今日はいい天気ですね,無害\n2,お前は二度と来るな,アウト\n3,,無害\n"


def test_upload_correct_import_and_export(page, server, tmp_path):
    (tmp_path / "first.txt").write_text("はじめまして\n", encoding="utf-8")
    (tmp_path / "投稿.csv").write_bytes(POSTS.encode("cp932"))
    server.command("import", "first.txt", "--project", "forum", "--task", "harmful")

    page.goto("/p/forum/import/")
    page.set_input_files("[name=files]", tmp_path / "投稿.csv")
    expect(page.get_by_label("Encoding")).to_have_value("cp932")
    expect(page.get_by_label("つぶやき")).to_have_value("text")
    expect(page.locator(".findings")).to_contain_text("The text is empty.")
    page.get_by_role("button", name="Start the import").click()
    expect(page.get_by_label("Import these rows without their labels")).to_be_focused()
    page.get_by_label("アウト").select_option("harmful")
    expect(page.locator("#count-labels")).to_have_text("2")
    page.get_by_label("番", exact=True).select_option("id")
    expect(page.locator("#role-0-0 [selected]")).to_have_text("Post ID")
    page.get_by_role("button", name="Start the import").click()
    expect(page.get_by_role("heading", name="Import finished")).to_be_visible(timeout=60_000)
    expect(page.locator("#count-new")).to_have_text("2")

    page.get_by_role("link", name="Import more").click()
    page.get_by_label("Or paste text").fill("はじめまして\nこんばんは")
    page.get_by_role("button", name="Preview the text").click()
    expect(page.locator("#count-known")).to_have_text("1")

    page.goto("/p/forum/export/")
    page.get_by_label("Leave out unlabelled posts").check()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert [json.loads(line) for line in download.value.path().read_bytes().splitlines()] == [
        {"id": "1", "text": "今日はいい天気ですね", "label": "harmless"},
        {"id": "2", "text": "お前は二度と来るな", "label": "harmful"},
    ]
