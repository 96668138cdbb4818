import gzip
from datetime import date
from pathlib import Path

import pptx
import pytest
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.enum.chart import XL_CHART_TYPE

from tests.support.documents import saved
from tests.support.office import harbour_slides, read

FILES = Path(__file__).with_name("files")
PLACE = (0, 0, 3_000_000, 3_000_000)


def deck_and_shapes():
    deck = pptx.Presentation()
    return deck, deck.slides.add_slide(deck.slide_layouts[6]).shapes


@pytest.mark.parametrize("format", ["pptx", "odp", "ppt"])
def test_slides_read_alike_in_every_format_and_what_is_left_out_is_named(format):
    content = {
        "pptx": harbour_slides,
        "odp": (FILES / "harbour.odp").read_bytes,
        "ppt": lambda: gzip.decompress((FILES / "harbour.ppt.gz").read_bytes()),
    }[format]()
    document = read(content)
    chart = "\n\n|  | Margin |\n| --- | --- |\n| Q1 | -4.0% |"
    assert document.text.replace("\n\nMargin", "") == (  # a title, which only ODP stores
        "## 疏浚 plan\n\n- Move 4 × 10^6\n  - By barge\n\n> Costs are rising.\n\n## Tonnage\n\n"
        "| Port | Tonnes / 2023 | Tonnes / 2024 |\n| --- | --- | --- |\n| North | 1,200 | (35) |"
        + chart
        * (format != "ppt")
    )
    assert [gap.message.partition(".")[0] for gap in document.gaps] == [
        *["Embedded objects or charts that were not read: 1"] * (format == "ppt"),
        "Large pictures were not read, on slides: 3",
        "Hidden slides were not read: 2",
    ]


def test_a_chart_reads_with_its_formats_and_axis_title():
    deck, shapes = deck_and_shapes()
    data = CategoryChartData(number_format="0.0%")
    data.categories = [date(2024, 1, 31), date(2024, 2, 29)]
    data.add_series("North", [0.125, None])
    data.add_series("South", [-0.04, 0.5])
    chart = shapes.add_chart(XL_CHART_TYPE.LINE, *PLACE, data).chart
    chart.value_axis.axis_title.text_frame.text = "Margin"
    assert read(saved(deck)).text.split("\n") == [
        "|  | North / Margin | South / Margin |",
        "| --- | --- | --- |",
        "| 2024-01-31 | 12.5% | -4.0% |",
        "| 2024-02-29 |  | 50.0% |",
    ]


def test_a_pie_has_the_shares_that_its_labels_show():
    deck, shapes = deck_and_shapes()
    data = CategoryChartData()
    data.categories = ["Rail", "Road"]
    data.add_series("Tonnes", [30, 90])
    plot = shapes.add_chart(XL_CHART_TYPE.PIE, *PLACE, data).chart.plots[0]
    plot.has_data_labels = plot.data_labels.show_percentage = True
    assert read(saved(deck)).text.endswith("| Rail | 30 | 25% |\n| Road | 90 | 75% |")


def test_the_points_of_a_scatter_chart_are_read():
    deck, shapes = deck_and_shapes()
    data = XyChartData()
    data.add_series("Barges").add_data_point(12, 3.4)
    shapes.add_chart(XL_CHART_TYPE.XY_SCATTER, *PLACE, data)
    assert read(saved(deck)).text.endswith("| Barges | 12 | 3.4 |")


def test_grouped_text_keeps_its_exponent_and_a_hidden_slide_is_named():
    deck, shapes = deck_and_shapes()
    paragraph = shapes.add_group_shape().shapes.add_textbox(*PLACE).text_frame.paragraphs[0]
    paragraph.text = "2 × 10"
    exponent = paragraph.add_run()
    exponent.text = "4"
    exponent.font._element.set("baseline", "30000")
    hidden = deck.slides.add_slide(deck.slide_layouts[0])
    hidden.shapes.title.text = "Old plan"
    hidden._element.set("show", "0")
    document = read(saved(deck))
    assert document.text == "2 × 10^4"
    assert [gap.message for gap in document.gaps] == ["Hidden slides were not read: 2."]


def test_a_tables_stacked_header_is_joined():
    deck, shapes = deck_and_shapes()
    table = shapes.add_table(3, 3, *PLACE).table
    texts = ["", "Sales", "", "", "Q1", "Q2", "North", "5", "6"]
    for cell, text in zip(table.iter_cells(), texts, strict=True):
        cell.text = text
    table.cell(0, 1).merge(table.cell(0, 2))
    assert read(saved(deck)).text.startswith("|  | Sales / Q1 | Sales / Q2 |")
