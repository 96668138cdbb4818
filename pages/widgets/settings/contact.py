"""Asks for the contact setting at the moment that a site wants it."""

import re

import streamlit as st

from core.errors import Cause
from core.types import Run
from pages.widgets import jobs
from pages.widgets.shell.access import is_admin, save_settings
from pages.widgets.translate import t

_EMAIL = re.compile(r"\S@[^\s@]+\.\w")


def ask_for_contact(run: Run) -> bool:
    """Whether a contact has just been saved, so that the run is worth trying again."""
    is_wanted = any(problem.kind is Cause.NEEDS_CONTACT for problem in run.problems)
    if not is_wanted or _EMAIL.search(jobs.desk().settings.network.contact) or not is_admin():
        return False
    with st.form(f"contact-{run.id}"), jobs.explained():
        st.caption(
            t(
                "A site wants to know who is asking. What you enter here is saved, and goes to "
                "every site and service that Siftdesk calls."
            )
        )
        row = st.container(horizontal=True, vertical_alignment="bottom")
        contact = row.text_input(t("Your name and e-mail address"), max_chars=200).strip()
        if row.form_submit_button(t("Save and retry"), type="primary"):
            if _EMAIL.search(contact):
                save_settings({"network": {"contact": contact}})
                return True
            st.warning(t("Include an e-mail address."))
    return False
