"""Saved e-mails with their attachments, and web pages saved as one file."""
