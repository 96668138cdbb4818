"""The Report page's views."""
