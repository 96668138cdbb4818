"""The Summarize page's views."""
