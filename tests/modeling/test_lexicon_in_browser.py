from playwright.sync_api import expect


def test_a_researcher_adds_finds_changes_and_uploads_entries(server, page):
    from_file = {"name": "pn.csv", "mimeType": "text/csv", "buffer": "沼\tn\t\n謎\t?\n".encode("cp932")}
    page.goto("/new/")
    page.get_by_label("Name", exact=True).fill("forum")
    page.locator("[value=sarcasm-slander]").check()
    page.get_by_role("button", name="Create").click()
    page.goto("/p/forum/settings/lexicon/")

    page.get_by_label("Expression").fill("ヤバい")
    page.get_by_role("button", name="Add").click()
    page.get_by_role("searchbox").fill("やばい")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Entries: 1", exact=True)).to_be_visible()
    row = page.get_by_role("form", name="ヤバい")
    row.get_by_role("combobox").select_option(label="Positive")
    row.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved “ヤバい”.")).to_be_visible()
    expect(row.get_by_role("combobox")).to_have_value("1")

    page.get_by_text("Upload a lexicon").click()
    page.get_by_label("Lexicon file").set_input_files(from_file)
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_text("Entries read: 1.")).to_be_visible()
    expect(page.get_by_text("Line 2:")).to_be_visible()
