from playwright.sync_api import expect

from core.export import export
from tests.support.runs import summary_of

MARKUP = '</script><img src="/image"> <a href="/link">$5 and $6</a>'


def test_the_html_report_draws_its_charts_and_loads_nothing(visit, web):
    run = summary_of(MARKUP)
    run.report.appendix = True
    page = visit(web.serve("/report", export(run, "html").decode()))
    expect(page.locator("figure .main-svg:first-child")).to_have_count(3)
    expect(page.locator("#chart0 .ytick")).to_contain_text('</script><img src="/image">')
    expect(page.locator("blockquote")).to_have_text(MARKUP)
    assert [request.path for request in web.requests] == ["/report"]
    assert not page.foreign_requests
