from core.settings.base import Section


class Library(Section):
    pass
