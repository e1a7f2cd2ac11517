import csv

from playwright.sync_api import expect


def test_a_new_user_imports_labels_retrains_reviews_and_exports(page, shared):
    page.get_by_role("link", name="New project").click()
    page.get_by_label("Name").fill("誹謗中傷")
    page.get_by_text("Your own labels").click()
    page.get_by_role("button", name="Create project").click()

    page.set_input_files(
        "[name=files]", [shared / "data/slander_court.jsonl", shared / "samples/threads/1409796283.dat"]
    )
    page.get_by_role("button", name="Start the import").click()
    expect(page.get_by_role("heading", name="Import finished")).to_be_visible()
    expect(page.locator("#count-new")).to_have_text("1,438")

    page.get_by_role("link", name="Labelling", exact=True).click()
    expect(page.locator("#content-notice")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#title")).to_have_text("Ｃ言語の勉強始めたんだがな")
    key = page.locator("#labels button", has_text="none").locator("kbd").inner_text()
    for number in range(1, 21):
        expect(page.locator("#number")).to_have_text(f"No. {number}")
        page.keyboard.press(key)
    expect(page.locator("#count")).to_have_text("1,314 of 1,438 labelled")

    page.get_by_role("link", name="Dashboard").click()
    page.get_by_role("button", name="Retrain").click()
    macro_f1 = page.locator("#macro-f1 strong")
    expect(macro_f1).to_be_visible(timeout=180_000)
    measured = macro_f1.inner_text()
    assert float(measured) >= 0.77

    expect(page.get_by_role("slider")).to_be_enabled()
    page.get_by_role("slider").press("PageUp")
    expect(macro_f1).not_to_have_text(measured)

    page.locator("[data-cell='0,1']").click()
    error = page.locator(".tested").first
    error.get_by_role("button", name="slander").click()
    expect(error).to_contain_text("Changed to slander")

    page.get_by_role("link", name="Export").click()
    page.locator("[name=format][value=csv]").check()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        labels = [row["label"] for row in csv.DictReader(file)]
    assert (labels.count("slander"), labels.count("none"), labels.count("")) == (395 + 1, 899 + 20 - 1, 124)


def test_one_click_on_the_sample_leads_to_a_dashboard(page):
    page.get_by_role("button", name="Open the sample project").click()
    expect(page.locator("#macro-f1")).to_be_visible(timeout=180_000)
    expect(page.locator(".banner")).to_contain_text("model-labelled")


def test_the_api_reference_needs_no_other_host(page):
    hosts = set()
    page.on("request", lambda request: hosts.add(request.url.split("/")[2]))
    page.goto("/api/docs/")
    expect(page.get_by_text("List the accounts")).to_be_visible()
    assert len(hosts) == 1
