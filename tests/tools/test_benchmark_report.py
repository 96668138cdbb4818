from tools.benchmarks.measure import at_least, at_most
from tools.benchmarks.report import section, with_section


def test_a_missed_goal_is_bold_and_unlike_rows_get_tables_of_their_own():
    rows = [at_least("F1", 0.7999, 0.8), at_most("Start", 2, 3), {"Set": "one"}]
    text = section("demo", "Title.\n\nThe method.\n", rows)
    assert text.startswith("## Title (`demo`)\n\nThe method.\n\n| What | Siftdesk |")
    assert "| F1 | **0.800** | 0.800 |\n| Start | 2.0 s | 3.0 s |\n\n| Set |" in text


def test_a_section_replaces_only_its_namesake():
    page = "# Page\n\n## Old (`one`)\n\n1\n\n## Two (`two`)\n\n2\n"
    assert with_section(page, "## New (`one`)\n\n9\n") == page.replace("Old", "New").replace(
        "1", "9"
    )
    assert with_section(page, "## Three (`three`)\n") == page
