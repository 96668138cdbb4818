"""The Settings page's views."""
