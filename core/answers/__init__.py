"""Answers to one question: the figure, the sentences or the list, or that there is none."""
