"""A search provider for fact-check tests."""

from tests.support.isolation import NO_DEFAULT_PROVIDERS


def searching(web, *urls):
    """Provider settings under which every search finds these addresses."""
    results = [{"url": url, "title": "Linden Museum", "content": f"Page {url}"} for url in urls]
    web.serve("/search", {"results": results})
    return {**NO_DEFAULT_PROVIDERS, "searxng": {"base_url": web.url}}
