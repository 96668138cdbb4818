import io
from pathlib import Path

import docx
from playwright.sync_api import expect

from tests.report.test_report import ANNUAL, QUESTIONS
from tests.support.app import settle
from tests.support.isolation import NO_MODELS


def test_an_outline_becomes_a_report_that_is_edited_and_downloaded(app, visit):
    app.configure(**NO_MODELS)
    page = visit(app.url + "/report")
    page.get_by_role("textbox", name="Outline").fill("\n".join(QUESTIONS))
    file = {"name": "annual.md", "mimeType": "text/markdown", "buffer": ANNUAL.text.encode()}
    with page.expect_response(lambda response: "upload_file" in response.url):
        page.locator("input[type=file]").set_input_files(file)
    settle(page)
    page.get_by_role("button", name="Draft the report").click()
    sentences = page.locator(".sd-sentence")
    expect(sentences.first).to_contain_text("$412 million")

    sentences.first.get_by_role("button", name="Rewrite the sentence").click()
    page.get_by_role("textbox", name="Your wording").fill("Revenue was $500 million in 2024.")
    page.get_by_role("button", name="Check and save").click()
    expect(sentences.first).to_contain_text("do not bear this wording out")
    settle(page)
    sentences.filter(has_text="Not found").get_by_role("button", name="Remove").click()
    expect(page.locator(".sd-sentence del")).to_have_count(1)
    page.get_by_role("textbox", name="Title").fill("Ports in 2024")
    page.keyboard.press("Enter")
    expect(page.locator(".sd-paper h1")).to_have_text("Ports in 2024")

    page.reload()
    with page.expect_download() as download:
        page.get_by_role("button", name="Word").click()
    word = docx.Document(io.BytesIO(Path(download.value.path()).read_bytes()))
    text = "\n".join(paragraph.text for paragraph in word.paragraphs)
    assert text.startswith("Ports in 2024") and "$500 million" in text and "Peru" not in text
