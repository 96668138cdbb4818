"""Small annual reports, for the tests of the grid."""

from core.types import Document, Upload

QUESTIONS = ["Revenue", "Net income", "Inventories"]


def report_text(name, revenue, income=50, year=2024, currency="US dollars"):
    return (
        f"# {name} Annual Report {year}\n\n"
        f"{name} makes turbines. Its main plant is in Aarhus.\n\n"
        f"## Statement of income\n\nIn millions of {currency}\n\n"
        f"| | {year} | {year - 1} |\n|---|---|---|\n"
        f"| Revenue | {revenue:,} | 900 |\n| Net income | {income} | 40 |\n"
    )


def report(name, revenue, year=2024, **facts):
    text = report_text(name, revenue, year=year, **facts)
    return Document(title=f"{name} Annual Report {year}", author=name, period=str(year), text=text)


def report_file(name, revenue, **facts):
    return Upload(name=f"{name}.md", content=report_text(name, revenue, **facts).encode())
