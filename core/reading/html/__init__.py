"""A web page's main content, title, date and author."""
