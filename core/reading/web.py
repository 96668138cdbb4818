"""Reads one address, with each of the analyst's readers in turn."""

from urllib.parse import unquote

import httpx

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.net.guard import page_url
from core.net.masking import redact
from core.reading.parse import cut, parse_content, warm_up
from core.reading.remote import read_remotely
from core.reading.walls import refusal
from core.services import Services
from core.store.blobs import with_original
from core.types import Document

# No other reader may, or could, do better after these.
_FINAL = (Cause.PRIVATE_ADDRESS, Cause.BAD_INPUT, Cause.TOO_LARGE, Cause.NOT_FOUND)


async def read_url(url: str, services: Services) -> Document:
    """If every reader fails, the error has the first one's cause and each one's reason."""
    readers = services.settings.readers
    failures: list[SiftdeskError] = []
    for reader in dict.fromkeys(readers.order):
        try:
            if reader == "direct":
                return await _read_directly(url, services)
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


async def _read_directly(url: str, services: Services) -> Document:
    warm_up()
    response = await services.http.fetch(url)
    if not response.is_success:
        raise refusal(response.status_code, response.url.host, response.content[:200_000])
    address = response.url.copy_with(userinfo=b"")
    document = await parse_content(
        response.content,
        name=unquote(address.path.rstrip("/").rpartition("/")[2]) or address.host,
        services=services,
        url=url if address == page_url(url) else str(address),
        media_type=response.headers.get("content-type", "").lower(),
        charset=response.charset_encoding,
    )
    is_private = services.http.guard.allows(address) or bool(page_url(url).userinfo)
    return with_original(document, response.content).model_copy(update={"private": is_private})


async def _may_share(url: httpx.URL, services: Services) -> bool:
    """Whether a third party may see this address: it is public, and holds no password or key."""
    guard, text = services.http.guard, str(url)
    if guard.allows(url) or url.userinfo or redact(text, services.settings.secrets()) != text:
        return False
    await guard.addresses(url)
    return True
