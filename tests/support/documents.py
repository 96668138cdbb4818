"""Small files of each format, built in memory."""

import zipfile
from io import BytesIO

IMAGE = "q 500 0 0 700 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"


def pdf(*pages, info="", trailer=""):
    """A page is its lines, where "" leaves a gap and (size, text) sets the type, or IMAGE."""
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
        f"<< {info} >>",
    ]
    for page in pages:
        stream = page if page == IMAGE else _typeset(page)
        objects.append(
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] "
            f"/Resources << /Font << /F1 3 0 R >> >> /Contents {len(objects) + 2} 0 R >>"
        )
        objects.append(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream")
    file, table = BytesIO(), ["0000000000 65535 f \n"]
    file.write(b"%PDF-1.4\n")
    for number, body in enumerate(objects, 1):
        table.append(f"{file.tell():010} 00000 n \n")
        file.write(f"{number} 0 obj\n{body}\nendobj\n".encode())
    ending = (
        f"xref\n0 {len(table)}\n{''.join(table)}trailer\n"
        f"<< /Size {len(table)} /Root 1 0 R /Info 4 0 R {trailer} >>\n"
        f"startxref\n{file.tell()}\n%%EOF\n"
    )
    return file.getvalue() + ending.encode()


def _typeset(lines):
    sized = (line if isinstance(line, tuple) else (11, line) for line in lines)
    shown = "".join(f"/F1 {size} Tf 0 -{size + 3} Td ({text}) Tj\n" for size, text in sized)
    return f"BT 60 760 Td\n{shown}ET"


def xlsx(*sheets):
    """Each sheet is a list of rows."""
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    return saved(book)


def saved(document):
    file = BytesIO()
    document.save(file)
    return file.getvalue()


def with_entry(archive, name, content):
    """A copy of an Office file with one part added or replaced."""
    file = BytesIO()
    with zipfile.ZipFile(BytesIO(archive)) as old, zipfile.ZipFile(file, "w", 8) as new:
        for entry in old.namelist():
            if entry != name:
                new.writestr(entry, old.read(entry))
        new.writestr(name, content)
    return file.getvalue()
