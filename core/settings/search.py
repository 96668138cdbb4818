from core.settings.base import Section


class Search(Section):
    pass
