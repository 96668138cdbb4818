"""One HTML element whose buttons report back. It repaints far faster than a widget per button."""

from collections.abc import Sequence
from typing import TypeVar

import streamlit as st
from markupsafe import Markup
from streamlit.delta_generator import DeltaGenerator

T = TypeVar("T")

_SCRIPT = """
export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".sd");
  if (root.drawn !== data.html) {
    root.innerHTML = root.drawn = data.html;
    const box = root.querySelector(".sd-source"), mark = box?.querySelector("mark");
    const top = (element) => element.getBoundingClientRect().top;
    if (mark) box.scrollTop = top(mark) - top(box) - box.clientHeight / 3;
  }
  root.onclick = (event) => {
    const button = event.target.closest("button[data-action]");
    if (button) setTriggerValue("click", [button.dataset.action, button.dataset.target]);
    const card = event.target.closest("a")?.closest("[data-target]");
    if (card) setTriggerValue("click", ["follow", card.dataset.target]);
  };
}
"""


def panel(*parts: str, key: str) -> tuple[str, str]:
    """Draw the parts as `text.html` does. Returns the action and target clicked, or two blanks.

    A link inside an element with `data-target` reports the action "follow".
    """
    mount = st.components.v2.component(
        "panel", html='<div class="sd"></div>', js=_SCRIPT, isolate_styles=False
    )
    result = mount(key=key, data={"html": Markup().join(parts)}, on_click_change=lambda: None)
    action, target = result.click or ("", "")
    return action, target


def paged(
    items: Sequence[T], key: str, size: int = 20
) -> tuple[DeltaGenerator, list[tuple[int, T]]]:
    """A place to draw in, above the page numbers, and the chosen page's items with their index."""
    place, pages = st.container(), -(-len(items) // size)
    first = size * (st.pagination(pages, key=key) - 1) if pages > 1 else 0
    return place, list(enumerate(items[first : first + size], first))


def button(action: str, target: str, label: str, icon: str = "", on: bool | None = None) -> Markup:
    """With a Material icon's name it shows only the icon. `on` makes it a switch."""
    return Markup(
        '<button type="button" data-action="{0}" data-target="{1}" aria-label="{2}" title="{2}" '
        'data-icon="{3}"{4}>{5}</button>'
    ).format(
        action,
        target,
        label,
        icon,
        "" if on is None else Markup(' aria-pressed="{}"').format(str(on).lower()),
        "" if icon else label,
    )
