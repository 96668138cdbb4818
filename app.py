"""The Siftdesk app: its pages, behind the gate. Start it with `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from pages.widgets import jobs
from pages.widgets.shell.access import role
from pages.widgets.shell.frame import draw_frame
from pages.widgets.shell.gate import Gate, refuse_open_start
from pages.widgets.translate import t


def frame() -> None:
    with jobs.explained():
        draw_frame()
        if role() is None:
            st.warning(t("You are signed out. Reload the page to sign in."))
            return
        pages = {
            "summarize": (t("Summarize"), ":material/summarize:"),
            "search": (t("Search"), ":material/search:"),
            "compare": (t("Compare"), ":material/table_chart:"),
            "fact_check": (t("Fact-check"), ":material/fact_check:"),
            "report": (t("Report"), ":material/article:"),
            "library": (t("Library"), ":material/history:"),
            "settings": (t("Settings"), ":material/settings:"),
        }
        page = st.navigation(
            [
                st.Page(f"pages/{name}.py", title=title, icon=icon, default=name == "summarize")
                for name, (title, icon) in pages.items()
            ],
            position="top",
        )
        st.set_page_config(page_title=f"{page.title} · Siftdesk")
        jobs.enter(page.url_path or "summarize")
        page.run()


# A callable, not a script: otherwise a deep link into a cold server would skip the frame.
app = st.App(frame, middleware=[Middleware(Gate)])

if __name__ == "__main__":  # AppTest enters here; the server does not
    frame()
else:
    refuse_open_start()
