"""The page of `arie show --html`, in Chromium."""

import runpy

import pytest
from conftest import ROOT

from arie.linking import link_record
from arie.streams.reading import read_records
from arie.viewing import as_page, compare_views, view_of

expect = pytest.importorskip("playwright.sync_api").expect
BROWSER = runpy.run_path(ROOT / "benchmarks" / "browser.py")
pytestmark = pytest.mark.skipif(not BROWSER["CHROMIUM"], reason="no chromium on the PATH")


@pytest.fixture(scope="module")
def tab():
    with BROWSER["chromium"]() as browser:
        yield browser.new_page(viewport={"width": 1280, "height": 900})


@pytest.fixture
def opened(tab, tmp_path):
    """Opens views; afterwards, the page must have had no error and asked for nothing but itself."""
    problems, path = [], tmp_path / "page.html"
    listeners = {
        "pageerror": lambda error: problems.append(error),
        "console": lambda message: problems.append(message.text),
        "request": lambda request: request.url == path.as_uri() or problems.append(request.url),
    }

    def open_views(views, title="arie"):
        path.write_text(as_page(views, title), "utf-8")
        tab.goto(path.as_uri())
        return tab

    for name, listener in listeners.items():
        tab.on(name, listener)
    yield open_views
    for name, listener in listeners.items():
        tab.remove_listener(name, listener)
    assert not problems


@pytest.fixture
def examples():
    records = list(read_records([str(ROOT / "examples" / "labelled.jsonl")]))
    for record in records:
        link_record(record)
    return records


def with_entities(text, *mentions, **fields):
    spans = [(text.rindex(words), len(words), label) for words, label in mentions]
    entities = [{"id": at, "start": s, "end": s + n, "type": t} for at, (s, n, t) in enumerate(spans)]
    return {"id": "a", "text": text, "entities": entities, **fields}


def box(page, caption):
    return page.locator(".mark", has_text=caption).first.locator("rect").bounding_box()


def test_mixed_directions_and_markup(opened):
    text = "أطلقت شركة Nakhla X2 خدمة <b> في دبي </script> $title"
    record = with_entities(text, ("شركة Nakhla X2", "ORG"), ("دبي", "<i>"), id="<u>")
    page = opened([view_of(record)], "</title><s>")
    expect(page.locator(".words")).to_have_text(text)
    assert page.locator("b, i, u, s").count() == 0
    assert page.title() == "</title><s>"
    assert page.locator(".words bdi[dir=ltr]").first.inner_text() == "Nakhla X2"
    assert box(page, "ORG")["x"] > box(page, "<i>")["x"]


def test_boxes_count_code_points_and_nest(opened):
    page = opened(
        [view_of(with_entities("وصلنا 🎉🎉 إلى جامعة Muscat", ("جامعة Muscat", "ORG"), ("Muscat", "GPE")))]
    )
    outer, inner, word = box(page, "ORG"), box(page, "GPE"), page.locator(".words bdi").bounding_box()
    assert inner["x"] == pytest.approx(word["x"], abs=6)
    assert inner["width"] == pytest.approx(word["width"], abs=11)
    assert outer["x"] < inner["x"] and outer["y"] < inner["y"] and outer["width"] > inner["width"]


def test_a_clitic_does_not_change_how_its_word_is_drawn(opened):
    page = opened([view_of(with_entities("استهدفها", *mentions)) for mentions in ([], [("ها", "GPE")])])
    expect(page.locator(".mark")).to_have_count(1)
    plain, marked = (words.bounding_box()["width"] for words in page.locator(".words").all())
    assert plain == marked


def test_every_arc_is_drawn_and_no_captions_collide(opened, examples):
    page = opened(map(view_of, examples))
    expect(page.locator(".fact")).to_have_count(5)
    arguments = sum(len(event["arguments"]) for record in examples for event in record["events"])
    assert page.locator(".arc.argument .head").count() == arguments
    assert page.locator(".arc.relation .head").count() == 4
    expect(page.locator(".fact").nth(1)).to_contain_text("Die · negated")
    boxes = page.eval_on_selector_all(
        "svg text", "all => all.map(text => text.getBoundingClientRect().toJSON())"
    )
    for at, a in enumerate(boxes):
        for b in boxes[:at]:
            assert abs(a["y"] - b["y"]) > 10 or a["right"] <= b["left"] or b["right"] <= a["left"]


def test_filters_search_and_pointing(opened, examples):
    page = opened(map(view_of, examples))
    page.locator(".mark", has_text="DATE").first.locator("rect").hover(force=True)
    expect(page.locator("#tip")).to_contain_text("2024-03-11")
    page.get_by_role("button", name="GPE").click()
    expect(page.locator(".mark", has_text="GPE")).to_have_count(0)
    expect(page.locator(".arc", has_text="Place")).to_have_count(0)
    page.get_by_role("button", name="Meet").dblclick()
    expect(page.locator("#count")).to_have_text("1 of 2 documents")
    expect(page.locator(".fact:visible")).to_have_count(1)
    page.fill("#search", "ليلي الحارثى")
    expect(page.locator("#count")).to_have_text("1 of 2 documents")
    page.fill("#search", "طنجة")
    expect(page.locator("#count")).to_have_text("0 of 2 documents")


def test_gold_against_predicted(opened):
    gold, predicted = (
        with_entities("من دبي إلى حلب", ("دبي", "GPE"), ("حلب", label)) for label in ("GPE", "PER")
    )
    page = opened([compare_views(gold, predicted), compare_views(gold, gold)])
    captions = page.locator("article").first.locator(".mark text")
    expect(captions).to_have_text(["− GPE", "+ PER", "GPE"])
    page.get_by_text("Gold", exact=True).click()
    expect(captions).to_have_text(["GPE", "GPE"])
    page.get_by_text("Both", exact=True).click()
    page.check("#errors-only")
    expect(page.locator("#count")).to_have_text("1 of 2 documents")


def test_only_documents_in_sight_are_drawn(opened, examples):
    page = opened(view_of(examples[0] | {"id": number}) for number in range(1000))
    page.wait_for_selector(".line svg")
    assert page.locator("article:has(.line)").count() < 10
    page.locator("article").last.scroll_into_view_if_needed()
    expect(page.locator("article").last.locator(".id")).to_have_text("999")


def test_a_long_document_is_drawn_in_parts_to_its_end(opened):
    page = opened([view_of(with_entities("وصل الوفد إلى تونس " * 400, ("تونس", "GPE")))])
    page.wait_for_selector(".rest", state="attached")
    assert page.locator(".mark").count() == 0
    page.wait_for_function("() => (scrollTo(0, 1e9), document.querySelector('.mark'))")
    assert " ".join(page.locator(".words").all_inner_texts()).count("تونس") == 400


def test_no_documents_empty_ones_and_failed_ones(opened):
    expect(opened([]).locator("#count")).to_have_text("0 documents")
    page = opened([view_of(with_entities("")), view_of({"id": 2, "error": "x:2: broken", "raw": ""})])
    expect(page.locator(".problem")).to_have_text("x:2: broken")
