from core.settings.base import Section


class FactCheck(Section):
    pass
