"""Marks the sentences that an analyst reads, so that the interface can translate them."""


def say(template: str, /, **values: object) -> str:
    """Fill in a literal English template. The translation test finds every call."""
    return template.format(**values)
