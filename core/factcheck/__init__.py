"""Checks claims, drafts and sheets against evidence from independent origins."""
