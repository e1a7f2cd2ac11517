from playwright.sync_api import expect


def test_a_writer_sees_hints_on_pausing_but_not_while_composing(page):
    sent = []
    page.click("text=Check a draft")
    page.wait_for_url("**/check/")
    page.on("request", lambda request: request.method == "POST" and sent.append(request.url))
    page.clock.install()

    page.focus("#draft")
    keyboard = page.context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": "ばか", "selectionStart": 2, "selectionEnd": 2})
    page.clock.run_for(2000)
    expect(page.locator("#outcome:not([aria-busy]) #summary")).to_contain_text("Hints appear here")
    assert sent == []
    keyboard.send("Input.insertText", {"text": "バカンス"})
    expect(page.locator("#summary")).to_contain_text("no guarantee")

    draft = "👨‍👩‍👧 対応が最悪でした。\nさすが一流ですね。😀\nお前は馬鹿だ。"
    page.fill("#draft", draft)
    expect(page.locator("#marked mark")).to_have_text(["さすが一流ですね。😀", "お前は馬鹿だ。"])
    expect(page.locator("#marked b")).to_have_text(["最悪", "さすが", "馬鹿"])
    expect(page.locator(".finding").first).to_contain_text("If you mean the praise")
    assert {*sent} == {page.url}

    page.context.clear_cookies()
    page.click("text=Check now")
    expect(page.locator("#unchecked")).to_be_visible()
    expect(page.locator("#marked")).to_be_hidden()
    expect(page.locator("#draft")).to_have_value(draft)
