from core.settings.base import Section


class Server(Section):
    pass
