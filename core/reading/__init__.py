"""Turns addresses and files into documents."""
