"""The Fact-check page's views."""
