"""Signals, their fusion into one score, and learning its weights."""
