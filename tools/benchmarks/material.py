"""Real pages, long PDFs and a full history, in both languages, for timing whole jobs."""

import html
import random
import sqlite3
from contextlib import closing
from itertools import cycle
from typing import NamedTuple

from core import Document
from core.runs.history import History
from core.search.result import Found
from core.services import Services
from core.settings import Settings
from core.text.sentences import split_sentences
from core.text.tokens import is_chinese
from tests.support.library import summary_of
from tools.benchmarks.shingles import load_pages

USUAL, TENFOLD = 10, 100  # pages


class Language(NamedTuple):
    name: str
    request: str
    claim: str
    pdf_characters: int  # on a page


LANGUAGES = (
    Language("English", "What happened to prices?", "Prices rose by 3% last year.", 2400),
    Language("Chinese", "疫情对经济和民众有什么影响？", "今年的病例比去年增加了三成。", 800),
)


def served_pages(data, language, servers):
    """Three lists of pages with their `url`: two usual ones, and one with ten times the text."""
    pages = [
        page
        for page in load_pages(data)
        if is_chinese(page["text"]) == (language.name == "Chinese")
        and 500 < len(page["text"].encode()) < 8000
    ]
    pages = sorted(pages[: 2 * USUAL + TENFOLD], key=lambda page: len(page["text"]))
    assert len(pages) == 2 * USUAL + TENFOLD
    for number, (page, server) in enumerate(zip(pages, cycle(servers))):
        page["url"] = server.serve(f"/{language.name}/{number}", page["html"])
    first, second = pages[5::12], pages[6::12]
    return first, second, [page for page in pages if page not in first + second]


def sentences_in(pages):
    texts = (page["text"] for page in pages)
    found = (text[one.start : one.end] for text in texts for one in split_sentences(text))
    return [sentence for sentence in dict.fromkeys(found) if 15 < len(sentence) < 200]


def long_pdf(browser, language, sentences, count, seed):
    """Sentences in random order, so that no two passages are alike, printed by Chromium."""
    chance, sheets = random.Random(seed), []
    for _ in range(count):
        text = ""
        while len(text) < language.pdf_characters:
            text += f"<p>{html.escape(' '.join(chance.sample(sentences, 4)))}</p>"
        sheets.append(f'<div style="break-after:page; font:11px sans-serif">{text}</div>')
    with closing(browser.new_page()) as page:
        page.set_content("".join(sheets), timeout=0)
        return page.pdf()


class Archive:
    """A history that grows, with copies of it at each size."""

    def __init__(self, folder, pages):
        self._folder, self._services = folder, Services(Settings(), folder)
        self._history, self._count = History(self._services), 0
        self._sentences = sentences_in(pages)

    def summary(self, findings):
        """The id of a stored summary that shows this many findings."""
        chosen = random.Random(findings).sample(self._sentences, findings)
        urls = (f"https://example.org/{number}" for number in range(findings))
        run = summary_of(*(Document(url=u, text=t) for u, t in zip(urls, chosen, strict=True)))
        run.controls.top_n = findings
        self._history.save(run)
        return run.id

    def copy_with(self, runs):
        """Run n has "case" and n in five digits in its request."""
        for number in range(self._count, runs):
            request, *titles = random.Random(number).sample(self._sentences, 6)
            documents = [Document(title=title, text=title) for title in titles]
            request = f"case{number:05} {request[:80]}"
            self._history.save(Found(request=request, documents=documents, state="done"))
        self._count = runs
        copy_database(self._folder / "siftdesk.db", copy := self._folder / f"{runs}.db")
        return copy


def copy_database(source, target):
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)
