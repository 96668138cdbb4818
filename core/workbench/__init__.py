"""The facade through which pages, interfaces and programs reach everything else."""

from core.workbench.editing import Editing
from core.workbench.jobs import Jobs
from core.workbench.lookups import Lookups


class Workbench(Jobs, Editing, Lookups):
    """Keyword arguments override the settings by section, as in `Workbench(chat={...})`."""
