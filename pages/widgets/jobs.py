"""Starts a page's job and finds it again after a rerun, a page switch or a reload."""

import json
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn, TypeVar
from urllib.parse import quote

import streamlit as st

from core.errors import Cause, SiftdeskError
from core.results import KINDS
from core.runner import Runner, Work
from core.types import Problem, Run, new_id
from core.workbench import Workbench
from pages.widgets.help import show_problem
from pages.widgets.progress import progress
from pages.widgets.text import literal, notice
from pages.widgets.translate import t, translated

T = TypeVar("T")
R = TypeVar("R", bound=Run)

QUICK_SECONDS = 0.15  # a job that ends this soon is shown without a progress view
LINK_SECONDS = 3.0  # for the run to be stored, so that the address changes once and Back works


@st.cache_resource(show_spinner=False)
def runner() -> Runner:
    return Runner()


def desk() -> Workbench:
    """The shared Workbench. Its async methods go through `start` or `wait`."""
    return runner().desk()


def wait(work: Callable[[Workbench], Awaitable[T]]) -> T:
    """Do a short piece of async work and return its result, or raise its error."""
    return runner().submit(work).result()


def start(work: Work, label: str, page: str = "") -> NoReturn:
    """Run `work(desk, on_event)` in the background and show it, on this page unless told."""
    job = runner().start(work, label, page or _this_page())
    job.reported.wait(LINK_SECONDS)
    job.ended.wait(QUICK_SECONDS)
    show(job.link, job.page)


def retry(run: Run) -> NoReturn:
    """Go on with the run, at the same link."""
    if (going := runner().find(run.id)) and not going.ended.is_set():  # from another tab
        show(run.id)
    start(lambda desk, on_event: desk.retry(run, on_event=on_event), run.title or run.request)


def show(link: str, page: str = "") -> NoReturn:
    """Go to a run or a job by its id. An empty link gives the page's empty form."""
    page = page or _this_page()
    _links()[page] = link
    if page != _this_page():
        _navigate(address(page, link))
    _set_link(link)
    st.rerun()


def page_of(kind: str) -> str:
    """The page that shows runs of this kind."""
    return KINDS[kind].page


def address(page: str, link: str = "") -> str:
    """A page's relative address, with a run's id if given. The Summarize page lies at the root."""
    return f"./{page.removeprefix('summarize')}" + (f"?run={quote(link)}" if link else "")


def link() -> str:
    """The id of this page's run or job; empty when it has none."""
    return st.query_params.get("run", "")


def busy() -> bool:
    """Whether this page's job is still running."""
    job = runner().find(link()) if link() else None
    return job is not None and not job.ended.is_set()


def current(*kinds: type[R]) -> R | None:
    """This page's finished run. While there is none, draws its job's progress or failure."""
    result = outcome()
    if isinstance(result, kinds):
        _explain_state(result)
        return result
    if isinstance(result, Run) and page_of(result.kind) != _this_page():
        _links().pop(_this_page())
        _navigate(address(page_of(result.kind), result.id), replace=True)
    return None


def outcome() -> Any:
    """As `current`, but whatever the job returned, run or not."""
    if not link():
        return None
    job = runner().find(link())
    if job:
        _set_link(job.link)
    if job and not job.ended.is_set():
        progress(job, runner())
    elif job and not job.run_id:
        if job.error:
            _show_failure(job.error)
        return job.result
    else:
        if job and job.error and not isinstance(job.error, SiftdeskError):
            _show_failure(job.error)  # any other is among the run's problems
        with explained():
            return _open(link())
    return None


def change(run: Run, work: Callable[[Workbench], Awaitable[None]]) -> None:
    """Make one change to the run's view, and show what others have changed meanwhile."""
    try:
        wait(work)
        desk().history.refresh(run)
    except SiftdeskError as error:
        st.toast(literal(translated(error.message)), icon=":material/error:")


@contextmanager
def explained() -> Iterator[None]:
    """Show a SiftdeskError raised in the block, with its help, and carry on after the block."""
    try:
        yield
    except SiftdeskError as error:
        _show_failure(error)


def enter(page: str) -> None:
    """The frame names the page being drawn. Coming back to a page brings back its run."""
    if page != _this_page():
        _set_link(link() or _links().get(page, ""))
    st.session_state["page"] = page
    _links()[page] = link()


def _navigate(to: str, *, replace: bool = False) -> NoReturn:
    """Not `st.switch_page`: that adds two entries to the browser's history, so Back is trapped."""
    st.html(
        f"<script data-once='{new_id()}'>"
        f"history.{'replaceState' if replace else 'pushState'}({{}}, '', {json.dumps(to)});"
        "dispatchEvent(new PopStateEvent('popstate'))</script>",
        unsafe_allow_javascript=True,
    )
    st.stop()


def _set_link(new: str) -> None:
    if new != link():
        st.query_params.from_dict({"run": new} if new else {})


def _this_page() -> str:
    return str(st.session_state.get("page", ""))


def _links() -> dict[str, str]:
    links: dict[str, str] = st.session_state.setdefault("links", {})
    return links


def _open(run_id: str) -> Run:
    """The result is loaded again only when it has changed. The view always is."""
    run: Run | None = st.session_state.pop("open_run", None)
    if run is None or run.id != run_id or run.state == "running" or not _is_current(run):
        run = desk().history.load(run_id)
    st.session_state["open_run"] = run
    return run


def _is_current(run: Run) -> bool:
    try:
        return desk().history.refresh(run)
    except SiftdeskError as error:
        if error.kind is not Cause.STORAGE:
            raise
        return True  # a database that has failed is no reason to take the result off the screen


def _show_failure(error: Exception) -> None:
    if isinstance(error, SiftdeskError):
        show_problem(Problem.of("", error), "error")
    else:
        message = t(
            "Siftdesk ran into a fault of its own ({name}). The console has the details.",
            name=type(error).__name__,
        )
        notice(message, "error")


def _explain_state(run: Run) -> None:
    if run.state == "done":
        return
    if run.state == "running":
        st.info(t("This run is still going in another program. Reload to see more of it."))
        return
    messages = {
        "cancelled": t("This run was cancelled. What it had found is kept."),
        "interrupted": t("This run was interrupted. What it had found is kept."),
        "failed": t("This run failed. What it had found is kept."),
    }
    row = st.container(horizontal=True, vertical_alignment="center")
    row.warning(messages[run.state])
    if row.button(t("Resume"), icon=":material/play_arrow:"):
        retry(run)
