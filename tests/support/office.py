"""Word files and workbooks that hold the things which readers get wrong."""

from io import BytesIO

import docx
import xlsxwriter
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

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
