"""A web page's main content, title, date and author."""

import warnings

# Raised on importing trafilatura, about a downloader of its own that is never used here.
warnings.filterwarnings("ignore", message="SOCKS support in urllib3")
