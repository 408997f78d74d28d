import csv
import io
import os
import shutil
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By

from tests.support.corpus import RECORDS, many_records, rows, write_jsonl

HOSTILE = {
    "id": "=1+1\x1b[31m<img src=x onerror=alert(1)>",
    "title": "</p><script>document.title='taken'</script> Budget planning \x1b]0;x\x07\x9b",
    "abstract": 'The café budget planning runs quickly on "spare" servers.',
    "keyphrases": ["budget planning", "<b>finance</b>", "quickly", "servers"],
    "note": "@SUM(A1)",
}


@pytest.fixture
def run(extract):
    records = [HOSTILE, {"id": "empty", "title": ""}, *RECORDS]
    extract(write_jsonl("in.jsonl", records), "--keep-fields", "note", "--top-k", "4", "--stop-phrases", "servers")


def test_csv_opens_in_a_spreadsheet_as_text(ske, run):
    text = ske("show", "out", "--format", "csv").out
    assert text.startswith("\ufeffid,rank,text")
    table = list(csv.DictReader(io.StringIO(text[1:])))
    assert (table[0]["id"][:5], table[0]["note"]) == ("'=1+1", "'@SUM(A1)")
    assert [row["text"] for row in table if row["id"] == "empty"] == [""]
    assert len(table) == 13 * 4 + 1


@pytest.mark.parametrize("form", ["table", "jsonl", "csv", "html"])
def test_no_escape_reaches_the_terminal(ske, run, form):
    text = ske("show", "out", "--format", form).out
    assert "budget planning" in text
    assert not set(text) & set("\x1b\x07\x9b")


def test_jsonl_is_the_stored_rows(ske, run):
    assert ske("show", "out", "--format", "jsonl").json() == [
        {n: row[n] for n in ("id", "keyphrases", "note")} for row in rows()
    ]


def test_the_page_is_bounded(ske, extract):
    extract(write_jsonl("in.jsonl", [{"text": "Soil water. " * 3000}, *many_records(210)]), "--model", "textrank")
    page = ske("show", "out", "--format", "html").out
    assert page.count("<article>") == 200
    assert page.partition("</article>")[0].count(">Soil") < 500


@pytest.fixture
def browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver) and not os.environ.get("CI"):
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    quiet = ["background-networking", "component-update", "sync", "quic", "gpu", "dev-shm-usage"]
    for flag in [
        "headless",
        "no-first-run",
        "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost",
        *(f"disable-{name}" for name in quiet),
    ]:
        options.add_argument(f"--{flag}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as session:
        yield session


def test_the_page_works_in_a_browser(ske, run, browser):
    Path("page.html").write_text(ske("show", "out", "--format", "html").out, encoding="utf-8")
    browser.get(Path("page.html").resolve().as_uri())
    cards = browser.find_elements(By.TAG_NAME, "article")
    assert browser.title == "Keyphrases: out"
    assert not browser.find_elements(By.CSS_SELECTOR, "img, b, article script")
    assert "<script>document.title" in cards[0].text
    assert "budget planning" in " ".join(
        mark.get_attribute("title") for mark in cards[0].find_elements(By.TAG_NAME, "mark")
    )
    assert [miss.text for miss in cards[0].find_elements(By.CLASS_NAME, "miss")] == [
        *("✗ <b>finance</b> absent from the text", "✗ quickly not a candidate", "✗ servers ranked too low")
    ]
    assert len(browser.find_elements(By.TAG_NAME, "circle")) == 4

    browser.find_element(By.ID, "filter").send_keys("CORAL bleaching")
    assert [card.find_element(By.TAG_NAME, "h3").text for card in cards if card.is_displayed()] == ["coral"]

    backgrounds = set()
    for scheme in ("light", "dark"):
        browser.execute_cdp_cmd(
            "Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        )
        backgrounds.add(browser.find_element(By.TAG_NAME, "body").value_of_css_property("background-color"))
    assert len(backgrounds) == 2
    browser.execute_cdp_cmd(
        "Emulation.setDeviceMetricsOverride", {"width": 340, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    )
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 340
