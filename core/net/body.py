"""Reads a reply without letting its size, or its compression, exhaust memory."""

from collections.abc import Callable

import httpx

from core.errors import Cause, SiftdeskError
from core.messages import say


async def read_body(
    response: httpx.Response, megabytes: float, heard: Callable[[bytes], None] = lambda piece: None
) -> httpx.Response:
    """The reply with its body in memory, within the download limit. `heard` gets each piece."""
    headers = response.headers.copy()
    too_large = SiftdeskError(
        Cause.TOO_LARGE,
        say("The download is over the limit of {limit} MB.", limit=f"{megabytes:g}"),
    )
    body = bytearray()
    try:
        encoding = headers.pop("content-encoding", "").lower()
        if "," in encoding or encoding in ("br", "zstd"):
            message = say("The reply is compressed in a way that was not asked for.")
            raise SiftdeskError(Cause.UNSUPPORTED, message)
        declared = headers.pop("content-length", "")
        if declared.isdecimal() and float(declared) > megabytes * 1e6:
            raise too_large
        async for piece in response.aiter_bytes():
            if len(body) + len(piece) > megabytes * 1e6:
                raise too_large
            body += piece
            heard(piece)
    finally:
        await response.aclose()
    return httpx.Response(
        response.status_code, headers=headers, content=bytes(body), request=response.request
    )
