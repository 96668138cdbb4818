"""Word files and workbooks that hold the things which readers get wrong."""

import struct
from io import BytesIO

import docx
import pptx
import xlsxwriter
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Cm

from core.reading.parse import parse_document
from core.settings.general import Limits
from tests.support.documents import saved


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def add_paragraph(document, *runs):
    paragraph = parse_xml(f"<w:p {nsdecls('w', 'm', 'r')}>{''.join(runs)}</w:p>")
    document.element.body.sectPr.addprevious(paragraph)


def symbol(code, font="Symbol"):
    return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'


def tracked(kind, text):
    tag = "delText" if kind == "del" else "t"
    change = f'w:id="{len(text)}" w:author="Desk" w:date="2024-03-05T08:00:00Z"'
    return f"<w:{kind} {change}><w:r><w:{tag}>{text}</w:{tag}></w:r></w:{kind}>"


RAISED = '<w:vertAlign w:val="superscript"/>'
SENTENCES = {
    "It moved 4 × 10^6 tonnes.": [run("It moved 4 × 10"), run("6", RAISED), run(" tonnes.")],
    "The toll is 72 euros.": [
        *(run("The toll is "), tracked("del", "655"), tracked("ins", "72"), run(" euros.")),
    ],
    "Berths cost 31 euros.": [run("Berths cost "), run("77", "<w:vanish/>"), run("31 euros.")],
    "Silt fell by −2.5% to 40 µm.": [
        *(run("Silt fell by "), symbol("F02D"), run("2.5% to 40 "), symbol("F06D"), run("m.")),
    ],
    "It takes 3-5 days.": [run("It takes 3"), "<w:r><w:noBreakHyphen/></w:r>", run("5 days.")],
    "Pilots earn ~~90~~95 euros.": [
        run("Pilots earn "),
        run("90", "<w:strike/>"),
        run("95 euros."),
    ],
}


def harbour_report():
    """tests/reading/files has it as DOC, ODT and RTF too, saved by LibreOffice."""
    document = docx.Document()
    document.add_heading("Harbour report", 1)
    for runs in SENTENCES.values():
        add_paragraph(document, *runs)
    remarked = document.add_paragraph("Dredging ended in May.")
    document.add_comment(remarked.runs, "The log says June.", author="Desk")
    document.sections[0].header.paragraphs[0].text = "In thousands of euros"
    document.sections[0].footer.paragraphs[0].text = "Not audited"
    table = document.add_table(3, 3)
    texts = ["Port", "Tonnes", "", "", "2023", "2024", "North", "1,200", "(35)"]
    for cell, text in zip(table._cells, texts, strict=True):
        cell.text = text
    table.cell(0, 0).merge(table.cell(1, 0))
    table.cell(0, 1).merge(table.cell(0, 2))
    return saved(document)


def picture():
    file = BytesIO()
    Image.new("RGB", (8, 6), "grey").save(file, "PNG")
    return file


def harbour_slides():
    """tests/reading/files has it as ODP and PPT too, saved by LibreOffice."""
    deck = pptx.Presentation()
    plan, hidden, figures = (deck.slides.add_slide(deck.slide_layouts[n]) for n in (1, 1, 5))
    plan.shapes.title.text, plan.placeholders[1].text = "疏浚 plan", "Move 4 × 10\nBy barge"
    first, second = plan.placeholders[1].text_frame.paragraphs
    second.level, exponent = 1, first.add_run()
    exponent.text = "6"
    exponent.font._element.set("baseline", "30000")
    plan.notes_slide.notes_text_frame.text = "Costs are rising."
    box = plan.shapes.add_textbox(0, 0, Cm(5), Cm(1))
    box.text_frame.text = "Unseen"
    box._element.xpath(".//p:cNvPr")[0].set("hidden", "1")
    hidden.shapes.title.text = "Old plan"
    hidden._element.set("show", "0")
    figures.shapes.title.text = "Tonnage"
    table = figures.shapes.add_table(3, 3, 0, Cm(4), Cm(18), Cm(4)).table
    texts = ["Port", "Tonnes", "", "", "2023", "2024", "North", "1,200", "(35)"]
    for cell, text in zip(table.iter_cells(), texts, strict=True):
        cell.text = text
    table.cell(0, 0).merge(table.cell(1, 0))
    table.cell(0, 1).merge(table.cell(0, 2))
    data = CategoryChartData(number_format="0.0%")
    data.categories = ["Q1"]
    data.add_series("Margin", [-0.04])
    chart = figures.shapes.add_chart(XL_CHART_TYPE.BAR_CLUSTERED, 0, Cm(9), Cm(9), Cm(8), data)
    chart.chart.plots[0].has_data_labels = True
    figures.shapes.add_picture(picture(), Cm(10), Cm(9), Cm(12))
    return saved(deck)


def read(content, name="file", **limits):
    return parse_document(content, name=name, limits=Limits(**limits))


def workbook(fill, **options):
    """`fill` gets the workbook and its first sheet."""
    file = BytesIO()
    with xlsxwriter.Workbook(file, options) as book:
        fill(book, book.add_worksheet())
    return file.getvalue()


def harbour_accounts(book, sheet):
    """tests/reading/files has it as XLS and ODS too, saved by LibreOffice."""
    sheet.merge_range("B2:F2", "Harbour accounts")
    sheet.write("F3", "单位：万元")
    sheet.merge_range("B4:B5", "Item")
    sheet.merge_range("C4:D4", "North")
    sheet.merge_range("E4:F4", "South")
    sheet.write_row("C5", [2023, 2024, 2023, 2024])
    sheet.write("B6", "Profit")
    loss_in_red = book.add_format({"num_format": "#,##0.0;[Red]#,##0.0"})
    sheet.write_row("C6", [-1234.5, 80, 7, 9], loss_in_red)
    sheet.write_rich_string("B8", "Silt, 10", book.add_format({"font_script": 1}), "3", " t")
    sheet.write_row("C8", [1, 2, None, 4])
    sheet.write_row("B9", ["Secret", 5, 5, 5, 5])
    sheet.set_row(8, None, None, {"hidden": True})
    sheet.write("B11", "Source: the port's ledger")
    sheet.write_comment("C6", "Before the storm")


def compound_file(streams):
    """An OLE file of version 4. A dict is a folder, and each stream is padded to one sector."""
    sector, end, none = 4096, -2, -1
    entries, contents = [], []

    def add(name, value, sibling, kind=1):
        number = len(entries)
        entries.append(None)
        child, start, size = none, end, 0
        if isinstance(value, dict):
            for pair in value.items():
                child = add(*pair, sibling=child)
        else:
            is_text = isinstance(value, str)
            contents.append(value.ljust(sector // 2).encode("utf-16-le") if is_text else value)
            kind, start, size = 2, len(contents) + 1, sector
        fields = (2 * len(name) + 2, kind, 1, none, sibling, child, start, size)
        entries[number] = struct.pack("<64sHBBiii36xiQ", name.encode("utf-16-le"), *fields)
        return number

    add("Root Entry", streams, none, kind=5)
    layout = struct.pack("<5H6x10i", 0x3E, 4, 0xFFFE, 12, 6, 1, 1, 1, 0, sector, end, 0, end, 0, 0)
    header = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(16) + layout
    chains = struct.pack(f"<{len(contents) + 2}i", -3, *[end] * (len(contents) + 1))
    start = header.ljust(sector, b"\xff") + chains.ljust(sector, b"\xff")
    directory = b"".join(entries).ljust(sector, b"\0")
    return start + directory + b"".join(content.ljust(sector) for content in contents)
