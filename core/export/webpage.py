"""The report as one HTML file that loads nothing and prints well."""

import secrets
from collections.abc import Sequence
from html import escape
from pathlib import Path

from core.export.blocks import VERDICT_COLOURS, Block, Span
from core.messages import Translate, say
from core.text.tokens import is_chinese
from core.types import Run

CHART_WIDTH = 670  # fixed, so that a chart fits the printed page as it fits the screen
_TAGS = {"title": "h1", "heading": "h2", "claim": "h3", "entry": "h4", "quote": "blockquote"}


def to_html(run: Run, blocks: Sequence[Block], translate: Translate) -> str:
    nonce = secrets.token_hex(16)
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'nonce-{nonce}'"
    language = "zh-Hans" if is_chinese(translate(say("Sources"))) else "en"
    style = Path(__file__).with_name("report.css").read_text(encoding="utf-8")
    body = "\n".join(
        _charts(run, translate, nonce) if block.style == "charts" else element(block)
        for block in blocks
    )
    return (
        f'<!doctype html>\n<html lang="{language}"><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        '<meta name="referrer" content="no-referrer">\n'
        f"<title>{escape(blocks[0].text)}</title>\n<style>\n{style}</style></head>\n"
        f"<body>\n{body}\n</body></html>\n"
    )


def element(block: Block) -> str:
    tag, text = _TAGS.get(block.style, "p"), "".join(map(_inline, block.spans))
    if block.style == "table":
        return f'<div class="table">{_table(block)}</div>'
    if block.table:
        text = _table(block)
    if number := escape(block.number):
        anchor = "n" if block.style == "footnote" else "e"
        return f'<{tag} id="{anchor}{number}" class="{block.style}">{number}. {text}</{tag}>'
    return f'<{tag} class="{block.style}">{text}</{tag}>'


def _table(block: Block) -> str:
    rows = []
    for position, row in enumerate(block.table):
        tag = "td" if position else "th"
        cells = (
            f'<{tag} class="{"number" * is_numeric}">{escape(cell)}</{tag}>'
            for cell, is_numeric in zip(row, block.numeric_columns, strict=True)
        )
        rows.append(f'<tr class="{"cited" * (position in block.marked)}">{"".join(cells)}</tr>')
    return f"<table>{''.join(rows)}</table>"


def _inline(span: Span) -> str:
    text = escape(span.text)
    if colour := VERDICT_COLOURS.get(span.verdict):
        return f'<b style="color:#{colour}">{text}</b>'
    return f'<a href="{escape(span.link)}">{text}</a>' if span.link else text


def _charts(run: Run, translate: Translate, nonce: str) -> str:
    from plotly.offline import get_plotlyjs

    from core.export.charts import CHARTS, has_marks

    if not hasattr(run, "selection"):
        return ""
    selection = run.selection()
    figures = filter(has_marks, (chart(selection, run.controls, translate) for chart in CHARTS))
    parts = [f'<script nonce="{nonce}">{get_plotlyjs()}</script>']
    for number, figure in enumerate(figures):
        figure.update_layout(template="plotly_white", width=CHART_WIDTH)
        # Plotly's JSON spells "<" as an escape, so no label can close the script.
        parts.append(
            f'<figure id="chart{number}"></figure><script nonce="{nonce}">'
            f'Plotly.newPlot("chart{number}", {{...{figure.to_json()}, '
            "config: {displayModeBar: false}})</script>"
        )
    return "\n".join(parts)
