from core.settings.base import Section


class Providers(Section):
    pass
