import zipfile
from io import BytesIO

import pytest

from core.errors import Cause, SiftdeskError
from tests.support.office import read

NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{prefix}:1.0"'
    for prefix in ("office", "text", "table", "style", "number")
)


def zipped(media_type, parts):
    file = BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in {"mimetype": media_type, **parts}.items():
            archive.writestr(name, content)
    return file.getvalue()


def opendocument(kind, body, styles="", **parts):
    content = (
        f"<office:document-content {NAMESPACES}><office:automatic-styles>{styles}"
        f"</office:automatic-styles><office:body><office:{kind}>{body}</office:{kind}>"
        "</office:body></office:document-content>"
    )
    return zipped(f"application/vnd.oasis.opendocument.{kind}", {"content.xml": content, **parts})


def cell(text, attributes=""):
    return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"


def test_hidden_sections_fields_and_inherited_styles_stay_out_and_notes_are_read():
    styles = (
        '<style:style style:name="A" style:family="text">'
        '<style:text-properties text:display="none"/></style:style>'
        '<style:style style:name="B" style:family="text" style:parent-style-name="A"/>'
    )
    body = (
        '<text:section text:display="none"><text:p>Draft</text:p></text:section>'
        '<text:p>It cost <text:span text:style-name="B"><text:span>7</text:span></text:span>38'
        "<text:note><text:note-citation>2</text:note-citation><text:note-body><text:p>Net."
        '</text:p></text:note-body></text:note><text:hidden-text text:is-hidden="true">9'
        "</text:hidden-text> euros.</text:p>"
    )
    assert read(opendocument("text", body, styles)).text == "It cost 38[1] euros.\n\n[1] Net."


def test_a_list_counts_across_levels_and_goes_on_after_a_paragraph():
    level = '<text:list-level-style-number text:level="{0}" text:display-levels="{0}" {1}/>'.format
    levels = level(1, 'style:num-format="I" style:num-suffix="."') + level(
        2, 'style:num-format="a"'
    )
    item = "<text:list-item><text:p>x</text:p>{}</text:list-item>".format
    items = '<text:list text:style-name="L" text:continue-numbering="true">{}</text:list>'.format
    body = items(item(items(item("") * 2))) + "<text:p>Then</text:p>" + items(item(""))
    styles = f'<text:list-style style:name="L">{levels}</text:list-style>'
    assert read(opendocument("text", body, styles)).text == (
        "I. x\n  I.a x\n  I.b x\n\nThen\n\nII. x"
    )


def test_a_sheets_dates_are_unambiguous_and_its_hidden_parts_are_named():
    styles = (
        '<number:date-style style:name="N"><number:month/><number:day/><number:year/>'
        '</number:date-style><style:style style:name="D" style:family="table-cell" '
        'style:data-style-name="N"/><style:style style:name="H" style:family="table">'
        '<style:table-properties table:display="false"/></style:style>'
    )
    day = cell("03/01/25", 'table:style-name="D" office:date-value="2025-03-01"')
    body = (
        '<table:table table:name="Sheet1"><table:table-column/>'
        '<table:table-column table:visibility="collapse"/>'
        f"<table:table-row>{cell('Port')}{cell('Key')}{cell('Day')}</table:table-row>"
        f"<table:table-row>{cell('North')}{cell('7')}{day}</table:table-row>"
        '<table:table-row table:number-rows-repeated="1048000"><table:table-cell/>'
        '</table:table-row></table:table><table:table table:name="Plan" table:style-name="H">'
        f"<table:table-row>{cell('Unseen')}</table:table-row></table:table>"
    )
    document = read(opendocument("spreadsheet", body, styles))
    assert document.text == "| Port | Day |\n| --- | --- |\n| North | 2025-03-01 |"
    assert [gap.message.rpartition(": ")[2] for gap in document.gaps] == ["Plan.", "Sheet1."]


def test_repeated_cells_count_towards_the_limit_and_a_password_is_named():
    wide = cell("1", 'table:number-columns-repeated="9999"')
    rows = f'<table:table-row table:number-rows-repeated="999999">{wide}</table:table-row>'
    manifest = {"META-INF/manifest.xml": "<manifest><entry><encryption-data/></entry></manifest>"}
    for content, cause in [
        (opendocument("spreadsheet", f"<table:table>{rows}</table:table>"), Cause.TOO_LARGE),
        (opendocument("text", "", **manifest), Cause.ENCRYPTED),
    ]:
        with pytest.raises(SiftdeskError) as caught:
            read(content)
        assert caught.value.kind is cause


def test_a_book_is_read_in_order_as_its_style_sheet_shows_it():
    chapter = "<html><head><title/></head><body>{}</body></html>".format
    parts = {
        "META-INF/container.xml": '<container><rootfile full-path="b/book.opf"/></container>',
        "b/book.opf": "<package><metadata><creator>Harbour office</creator></metadata>"
        '<item id="b" href="b%201.html"/><item id="a" href="a.html"/>'
        '<item id="s" href="s.css" media-type="text/css"/>'
        '<item id="p" href="map.png" media-type="image/png"/>'
        '<itemref idref="a"/><itemref idref="b"/></package>',
        "b/s.css": ".up { vertical-align: super } .off { display: none }",
        "b/a.html": chapter('<h1>Silt</h1><p>10<span class="up">6</span> tonnes</p>'),
        "b/b 1.html": chapter('<p><a id="x"/>Only <span class="off">7</span>31 ships</p>'),
        "b/map.png": bytes(50_000),
    }
    document = read(zipped("application/epub+zip", parts))
    assert document.text == "# Silt\n\n10^6 tonnes\n\nOnly 31 ships"
    assert (document.author, "Large pictures" in document.gaps[0].message) == (
        "Harbour office",
        True,
    )
