from core.settings.base import Section


class Readers(Section):
    pass
