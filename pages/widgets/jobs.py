"""Starts a page's job and finds it again after a rerun, a page switch or a reload."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn, TypeVar

import streamlit as st

from core.errors import Cause, SiftdeskError
from core.types import Problem, Run
from core.workbench import Workbench
from pages.widgets.help import show_problem
from pages.widgets.progress import progress
from pages.widgets.runner import Job, Runner, Work
from pages.widgets.shell.access import role
from pages.widgets.text import literal, notice
from pages.widgets.translate import t, translated

T = TypeVar("T")
R = TypeVar("R", bound=Run)

QUICK_SECONDS = 0.15  # a job that ends this soon is shown without a progress view
_PAGE_OF_KIND = {"search": "search", "check": "fact_check", "audit": "fact_check"}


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
    if role() is None:  # a fragment runs without the frame, which checks this
        st.rerun()
    job = runner().start(work, label, page or _this_page())
    job.ended.wait(QUICK_SECONDS)
    show(job.link, job.page)


def show(link: str, page: str = "") -> NoReturn:
    """Go to a run or a job by its id. An empty link gives the page's empty form."""
    page = page or _this_page()
    _links()[page] = link
    st.session_state.pop("open_run", None)
    if page != _this_page():
        st.switch_page(f"pages/{page}.py")
    _set_link(link)
    st.rerun()


def page_of(kind: str) -> str:
    """The page that shows runs of this kind."""
    return _PAGE_OF_KIND.get(kind, "summarize")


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
        show(result.id, page_of(result.kind))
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
    elif job and job.error:
        _show_failure(job.error)
    elif job and not job.run:
        return job.result
    else:
        with explained():
            return _open(link(), job)
    return None


def save(run: Run) -> None:
    """Keep the analyst's changes to a run's controls and marks."""
    try:
        desk().history.save_view(run)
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
        st.session_state.pop("open_run", None)  # another page may have changed or deleted it
        _set_link(link() or _links().get(page, ""))
    st.session_state["page"] = page
    _links()[page] = link()


def _set_link(new: str) -> None:
    if new != link():
        st.query_params.from_dict({"run": new} if new else {})


def _this_page() -> str:
    return str(st.session_state.get("page", ""))


def _links() -> dict[str, str]:
    links: dict[str, str] = st.session_state.setdefault("links", {})
    return links


def _open(run_id: str, job: Job | None) -> Run:
    run: Run | None = st.session_state.get("open_run")
    if run is None or run.id != run_id:
        try:
            run = desk().history.load(run_id)
        except SiftdeskError:
            if not (job and job.run and _was_never_saved(job.run)):
                raise
            run = job.run
        st.session_state["open_run"] = run
    return run


def _was_never_saved(run: Run) -> bool:
    has_failed = any(problem.kind is Cause.STORAGE for problem in run.problems)
    return has_failed or not desk().settings.privacy.keep_history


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
        st.session_state.pop("open_run", None)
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
        start(lambda desk, on_event: desk.run_again(run, on_event=on_event), run.request)
