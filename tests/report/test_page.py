"""report.html in a real browser. Every test also asserts that the page asked for nothing but itself."""

from tests.support import lichens
from tests.support.panda_milk import PHASES, UNBORNE
from tests.support.reports import MARKUP, ODD, QUOTED, chinese_report, odd_report

PHONE = {"width": 360, "height": 740}


def sentence(page, words):
    return page.locator("article .sentence", has_text=words).first


def test_selection_filter_and_keyboard(pandas, browse):
    page = browse(pandas.with_name("report.html"))
    shown = page.locator("#shown")
    page.locator(".probe").nth(1).click()
    assert shown.locator("mark").inner_text().rstrip(".") in PHASES
    assert "followed through the weeks after birth" in shown.locator("blockquote").inner_text()
    assert all(words in shown.inner_text() for words in ("Quote found, supported", "abstract only"))
    assert (
        shown.locator("figcaption a").get_attribute("href") == "https://doi.org/10.1371/journal.pone.0143417"
    )

    page.keyboard.press("j")
    assert shown.locator("mark").inner_text().startswith("Colostrum is marked by lipids")
    page.keyboard.press("Shift+Tab")
    assert "Quote found" in shown.inner_text()
    page.keyboard.press("k")
    page.keyboard.press("Enter")
    assert page.evaluate("document.activeElement.href") == "https://doi.org/10.1098/rsos.150395"
    page.keyboard.press("Escape")
    assert (shown.inner_text(), page.evaluate("document.activeElement.id")) == ("", "s2")

    page.get_by_role("button", name="Needs attention 1").press("Enter")
    assert sentence(page, UNBORNE).is_visible()
    assert not sentence(page, "Its small molecules").is_visible()
    for _ in range(2):
        page.keyboard.press("j")
        assert "Unsupported" in shown.inner_text()
    page.emulate_media(media="print")
    assert sentence(page, "Its small molecules").is_visible()
    assert page.locator("#evidence .card").first.is_visible()
    page.emulate_media(media="screen")
    page.locator("#filter").click()

    assert "three phases" in page.locator("li.against").inner_text()
    assert "about 30 days" in page.locator("li.for").inner_text()
    assert page.locator(".timeline > li > b").all_inner_texts() == ["2015", "2016"]
    assert page.locator(".flow .box > b").all_inner_texts() == ["15", "10", "5", "1", "4"]


def test_a_phone_in_the_dark_shows_the_page_of_a_quote(cli, model, tmp_path, browse, root):
    model(lichens.honest)
    cli("ask", lichens.QUESTION, "--library", lichens.write_library(tmp_path / "pdfs"))
    page = browse(next(root.glob("research/runs/*/report.html")), viewport=PHONE, color_scheme="dark")
    assert not page.locator("#panel").is_visible()
    sentence(page, "The study found").click()
    assert page.locator("#shown .badge").inner_text() == "p. 2"
    assert "The sunny plots were too few" in page.locator("#shown blockquote").inner_text()
    probe, panel = page.locator(".probe.selected").bounding_box(), page.locator("#panel").bounding_box()
    assert probe["y"] + probe["height"] <= panel["y"]
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(22, 24, 28)"
    page.get_by_role("button", name="Close").click()
    assert not page.locator("#panel").is_visible()


def test_markup_stays_text(root, browse):
    page = browse(odd_report(root) / "report.html", viewport=PHONE)
    sentence(page, "HYPERLINK").click()
    assert page.evaluate("window.ran") is None
    assert page.locator("script").count() == 1
    assert page.locator("img, u, i, a[href^='javascript'], b:text-is('bold')").count() == 0
    assert page.title() == page.locator("h1").inner_text() == f"Is {MARKUP} text?"
    assert page.locator("#shown mark").first.inner_text().rstrip(".") == QUOTED
    assert "<script>window.ran=1</script>" in page.locator("#shown blockquote").first.inner_text()
    assert page.locator("#shown figcaption a").inner_text() == ODD.title
    assert "<script>window.ran=1</script>" in page.locator("article").inner_text()
    for part in ("#references", "#timeline", "#searches"):
        assert MARKUP in page.locator(part).inner_text()
    assert page.locator("math msup").count() == 1
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_a_chinese_page_reads_without_its_script(root, browse):
    page = browse(chinese_report(root) / "report.html", java_script_enabled=False)
    assert page.locator("html").get_attribute("lang") == "zh-Hans"
    assert page.locator("article strong").inner_text() == "很慢。"
    assert "据王 (2021)报道" in page.locator("article").inner_text()
    assert page.locator(".probe.fault").inner_text() == "✕ 来源不明"
    page.locator(".probe").first.click()
    assert "增加了12%" in page.locator(".card:target mark").inner_text()
