"""The Search page's views."""
