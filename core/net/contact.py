"""How Siftdesk introduces itself, and the sites that want to know whom to write to."""

import re
import string
from urllib.parse import quote

import httpx

from core import __version__
from core.errors import Cause, SiftdeskError
from core.messages import say
from core.settings.general import Network

_ASKING_SITES = re.compile(r"(?:^|\.)(?:sec\.gov|wik(?:i[a-z]+|tionary)\.org)$")
_ASKING_WORDS = re.compile(
    r"undeclared automated tool|user-agent.policy|set a user-agent|robot.policy", re.IGNORECASE
)
_READ_CHARACTERS = 20_000


def user_agent(network: Network, *, for_page: bool = False) -> str:
    contact = quote(network.contact, safe=string.punctuation + " ")  # a header is ASCII
    name = f"Siftdesk/{__version__}"
    if for_page:
        return f"Mozilla/5.0 ({'; '.join(filter(None, ('compatible', name, contact)))})"
    return f"{name} ({contact})" if contact else name


def check_contact(name: str, response: httpx.Response, network: Network) -> None:
    """Raise if this refusal is one that an e-mail address in the User-Agent would lift."""
    if response.status_code not in (403, 429) or "@" in network.contact:
        return
    # With a web address for a contact, Wikimedia's 429 is an ordinary rate limit.
    if response.status_code == 429 and network.contact:
        return
    text = response.text[:_READ_CHARACTERS]
    if _ASKING_SITES.search(response.url.host) or _ASKING_WORDS.search(text):
        message = say(
            "{service} asks programs to say who runs them. Enter your name and e-mail address "
            "as “Contact” in Settings, or in SIFTDESK_NETWORK__CONTACT.",
            service=name,
        )
        raise SiftdeskError(Cause.NEEDS_CONTACT, message)
