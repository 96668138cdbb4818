"""A report to send: what it says, how the analyst edited it, and what it cites."""
