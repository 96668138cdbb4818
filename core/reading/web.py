"""Reads one address, with each of the analyst's readers in turn."""

import re

import httpx

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.net.guard import page_url
from core.net.masking import redact
from core.reading.direct import read_directly
from core.reading.parse import cut
from core.reading.remote import read_remotely
from core.services import Services
from core.types import Document

# No other reader may, or could, do better after these.
_FINAL = (Cause.PRIVATE_ADDRESS, Cause.BAD_INPUT, Cause.TOO_LARGE, Cause.NOT_FOUND)
_CREDENTIAL = re.compile(
    r"(?:^|api|[_-])(?:key|token|secret|password|sig|signature)$", re.IGNORECASE
)


async def read_url(url: str, services: Services) -> Document:
    """If every reader fails, the error has the first one's cause and each one's reason."""
    readers = services.settings.readers
    failures: list[SiftdeskError] = []
    for reader in dict.fromkeys(readers.order):
        try:
            if reader == "direct":
                return await read_directly(url, services)
            if await _may_share(page_url(url), services):
                return cut(await read_remotely(reader, url, services), readers.max_characters)
        except SiftdeskError as error:
            failures.append(error)
            if error.kind in _FINAL:
                break
    if not failures:
        message = say("No service may see this private address. Add the direct reader.")
        raise SiftdeskError(Cause.PRIVATE_ADDRESS, message)
    message = failures[0].message
    for failure in failures[1:]:
        message = say("{first} The next reader failed too: {then}", first=message, then=failure)
    raise SiftdeskError(failures[0].kind, message, host=failures[0].host)


async def _may_share(url: httpx.URL, services: Services) -> bool:
    """Whether a third party may see this address: it is public, and holds no password or key."""
    guard, text = services.http.guard, str(url)
    if guard.allows(url) or url.userinfo or redact(text, services.settings.secrets()) != text:
        return False
    if any(map(_CREDENTIAL.search, url.params)):
        return False
    await guard.addresses(url)
    return True
