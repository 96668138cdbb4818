"""What the pages draw with. Jobs, safe text and translation are here; each page has a package."""
