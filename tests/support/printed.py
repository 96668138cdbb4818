"""PDFs whose text is placed by hand, and scans of them."""

from io import BytesIO

import pypdfium2
from PIL import Image

STATEMENT_ROWS = [
    ("Net sales", "$4,120", "$3,980"),
    ("Cost of sales", "(2,310)", "(2,254)"),
    ("Other income", "", "120"),
    ("Interest", "120", "-45"),
]
STATEMENT = """\
| (In millions) | Year ended June 30, 2025 | Year ended June 30, 2024 |
| --- | --- | --- |
| Net sales | $4,120 | $3,980 |
| Cost of sales | (2,310) | (2,254) |
| Other income | | 120 |
| Interest | 120 | -45 |"""


def at(x, y, text, size=11, matrix="1 0 0 1", font="F1"):
    """Text whose baseline is `y` points below the top of a Letter page."""
    escaped = text.replace("(", r"\(").replace(")", r"\)")
    return f"BT /{font} {size} Tf {matrix} {x} {792 - y} Tm ({escaped}) Tj ET\n"


def rule(x0, y0, x1, y1):
    return f"0.6 w {x0} {792 - y0} m {x1} {792 - y1} l S\n"


def rows(cells, top, columns=(60, 330, 430)):
    return "".join(
        at(x, top + 18 * number, text)
        for number, row in enumerate(cells)
        for x, text in zip(columns, row, strict=True)
        if text
    )


def statement():
    """A page with a heading, a table under a header of two lines, and a sentence."""
    return (
        at(60, 70, "Harbour Lines income statement", 18)
        + at(345, 110, "Year ended June 30,")
        + rows([("(In millions)", "2025", "2024"), *STATEMENT_ROWS], 126)
        + at(60, 260, "The ferry carried 48,200 passengers in the year, its most so far.")
    )


def chinese(x, y, text, size=11):
    return f"BT /F3 {size} Tf {x} {792 - y} Td <{text.encode('utf-16-be').hex()}> Tj ET\n"


def printed(*pages, page="", catalog="", font="", extra=()):
    """Each page is what `at` and `rule` return, joined. `extra` objects are numbered from 3.

    `page`, `catalog` and `font` are more entries for those dictionaries. F2 is bold, F4 Symbol.
    """
    standard = "/Type /Font /Subtype /Type1 /BaseFont"
    fonts = (
        f"/F1 << {standard} /Helvetica {font} >> /F2 << {standard} /Helvetica-Bold >> "
        f"/F4 << {standard} /Symbol >> /F3 << /Type /Font /Subtype /Type0 /BaseFont /STSong-Light "
        "/Encoding /UniGB-UCS2-H /DescendantFonts [<< /Type /Font /Subtype /CIDFontType0 /DW 1000 "
        "/W [1 95 500] /BaseFont /STSong-Light /CIDSystemInfo << /Registry (Adobe) "
        "/Ordering (GB1) /Supplement 2 >> >>] >>"
    )
    kids = " ".join(f"{3 + len(extra) + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 612 792] "
        f"/Resources << /Font << {fonts} >> >> >>",
        *extra,
    ]
    for content in pages:
        objects += [f"<< /Type /Page /Parent 2 0 R /Contents {len(objects) + 2} 0 R {page} >>"]
        objects += [stream(content)]
    body = "".join(f"{n} 0 obj\n{item}\nendobj\n" for n, item in enumerate(objects, 1))
    return f"%PDF-1.6\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF\n".encode("latin-1")


def stream(content):
    return f"<< /Length {len(content)} >>\nstream\n{content}\nendstream"


def picture(page, angle=0, height=300):
    """The top of the page as a scanner would give it."""
    document = pypdfium2.PdfDocument(printed(page))
    image = document[0].render(2, crop=(0, 792 - height, 0, 0)).to_pil().convert("RGB")
    document.close()
    return image.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")


def saved_as(format, first, *others, **options):
    several = {"save_all": True, "append_images": others} if others else {}
    first.save(file := BytesIO(), format, **several, **options)
    return file.getvalue()
