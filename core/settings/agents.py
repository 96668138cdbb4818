from core.settings.base import Section


class Agents(Section):
    pass
