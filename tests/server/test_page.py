import pytest

pytestmark = pytest.mark.integration
expect = pytest.importorskip("playwright.sync_api", reason="needs the 'dev' extra").expect
expect.set_options(timeout=30_000)


def test_from_the_keyboard_and_on_a_phone(page, serve):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(serve())
    expect(page.get_by_label("Job title")).to_be_focused()
    page.keyboard.type("data engineer")
    expect(page.locator("#titles option").first).to_have_text("data engineer")
    page.keyboard.press("Tab")
    page.keyboard.insert_text("<p>🚀🚀 Experience with <b>Kubernetes</b> is required.</p>")
    page.keyboard.press("Control+Enter")

    stated = page.locator("li.stated", has=page.get_by_role("button", name="Kubernetes"))
    for part in ".why", ".definition":
        expect(stated.locator(part)).not_to_be_empty()
        expect(page.locator(f"li.inferred {part}").first).not_to_be_empty()
    stated.get_by_role("button").focus()
    lit = "".join(page.locator("#marked-description mark.lit").all_text_contents())
    assert "Kubernetes" in lit
    assert lit == stated.locator("q").text_content()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    page.get_by_label("Show").select_option("inferred")
    expect(page.locator("li.stated")).to_have_count(0)


def test_the_example_links_words_and_skills_and_a_refusal_is_shown(page, serve):
    page.goto(serve())
    page.get_by_role("button", name="try an example").press("Enter")
    page.locator("mark", has_text="Snowflake").click()
    expect(page.get_by_role("button", name="Snowflake")).to_be_focused()
    posting, skills = (page.locator(part).bounding_box() for part in ("#posting", "#skills"))
    assert posting["x"] + posting["width"] < skills["x"]
    looks = [
        page.locator(f"li.{kind}").first.evaluate("item => getComputedStyle(item).borderStyle")
        for kind in ("stated", "inferred")
    ]
    assert looks == ["solid", "dashed"]

    page.get_by_label("Job title").fill("x" * 2_001)
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("the limit is 2,000")
    expect(page.locator("#results")).to_be_hidden()


def test_markup_stays_text_behind_a_token(page, serve, build_index):
    markup = "<u>welding</u><script>document.title=1</script>"
    build_index(f"label,aliases,definition\n{markup},welding,<u>Joins</u> metal\n")
    page.goto(serve(token="open-sesame"))
    page.get_by_label("Token").fill("open-sesame")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text("Type a title or paste a description.")
    page.get_by_label("Index").select_option("own")
    # Stripping this markup leaves text that looks like markup.
    page.get_by_label("Description").fill("<p>Experience of welding. &lt;u&gt;Go&lt;/u&gt;</p>")
    page.get_by_role("button", name="Find skills").click()

    expect(page.locator("#skills .label")).to_have_text(markup)
    expect(page.locator("#skills .definition")).to_have_text("<u>Joins</u> metal")
    expect(page.locator("#marked-description")).to_have_text("Experience of welding. <u>Go</u>")
    expect(page.locator("main u, main script")).to_have_count(0)
