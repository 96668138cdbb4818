"""Office files in the older binary formats, RTF and OpenDocument."""
