"""Settings: every setting, where data goes, the health of the services, and help."""

import streamlit as st

from core.messages import say
from core.settings.layers import loaded_settings
from pages.widgets import jobs
from pages.widgets.help import ANSWERS
from pages.widgets.settings.sections import GROUPS, section_box
from pages.widgets.shell.access import is_admin
from pages.widgets.table import text_table
from pages.widgets.text import notice
from pages.widgets.translate import t, translated, translated_label


def where_data_goes() -> None:
    st.subheader(t("Where data goes"))
    rows = [list(map(translated, row)) for row in jobs.desk().destinations()]
    text_table([t("Stage"), t("Host"), t("What is sent")], rows)


def health() -> None:
    calls = jobs.desk().health()
    if calls.empty:
        st.info(t("No calls yet. After a run, each service's speed and errors appear here."))
        return
    resting = calls.pop("resting")
    calls["state"] = [t("Resting") if reason else t("Ready") for reason in resting]
    titles = {
        "stage": t("Stage"),
        "service": t("Service"),
        "calls": t("Calls"),
        "median_seconds": t("Median, s"),
        "p95_seconds": t("95th percentile, s"),
        "errors": t("Errors"),
        "cache_hits": t("Cache hits"),
        "tokens": t("Tokens"),
        "state": t("State"),
    }
    calls[["stage", "service"]] = calls[["stage", "service"]].map(translated_label)
    st.dataframe(calls.round(2).rename(columns=titles), hide_index=True, placeholder="")
    for reason in filter(None, resting):
        notice(translated(reason), "warning")
    st.caption(t("For a record of every call, switch on the debug log under Privacy."))


def answers() -> None:
    rows = [list(map(translated, answer)) for answer in ANSWERS.values()]
    text_table([t("Problem"), t("What can I do?")], rows)


settings = loaded_settings().settings
views = {say("Privacy"): where_data_goes, say("Health"): health, say("Help"): answers}
groups = GROUPS if is_admin() else {}

st.title(t("Settings"))
if not groups:
    st.info(t("Only an administrator can change settings."))
menu, body = st.columns([1, 4], gap="medium")
group = menu.radio(
    t("Settings"),
    {**groups, **views},
    format_func=translated,
    label_visibility="collapsed",
    key="settings-group",
    persist_state="session",
    width="stretch",
)
with body:
    if "chat" in groups.get(group, ()) and not settings.chat.ready:
        st.info(
            t(
                "Siftdesk works as it is, with no key. A chat model is optional: "
                "it writes briefs in its own words and judges claims."
            )
        )
    for position, name in enumerate(groups.get(group, ())):
        section_box(settings, (name,), expanded=position == 0)
    if group in groups:
        st.caption(t("A value is the default unless it is marked as saved or as from a variable."))
    if group in views:
        views[group]()
