"""Names the cause of a service's refusal. Vendors disagree on statuses, so the body counts too."""

import re
import socket
import ssl
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

import httpx
from h2.exceptions import H2Error

from core.errors import Cause, SiftdeskError
from core.messages import say

_NO_BALANCE = re.compile(
    r"insufficient[_ ](?:quota|balance|budget)|enough (?:money|credits)|all available credits"
    r"|exceeded_current_quota|credit_balance_exhausted|(?:spend|usage)_limit_exceeded"
    r"|AccountOverdue|QuotaExceeded|SetLimitExceeded|QUOTA_LIMITED",
    re.IGNORECASE,
)
_BAD_KEY = re.compile(
    r"Incorrect API key|SUBSCRIPTION_TOKEN_INVALID|API.key.(?:not valid|invalid|expired)",
    re.IGNORECASE,
)
_ABOUT_THE_KEY = re.compile(
    r"unauthori[sz]ed|(?:invalid|incorrect|missing).{0,9}key", re.IGNORECASE
)
_KEY_HEADER = re.compile("authorization|key|token")
_PASSING_402 = "in_flight_budget_exhausted"
_FINAL_500 = "increase the physical batch size"  # llama.cpp, for a text that is too long
_MESSAGE_KEYS = ("error", "detail", "message", "msg", "errMsg", "info")


def check_status(service: str, response: httpx.Response) -> None:
    """Raise unless the status is a success."""
    if not response.is_success:
        raise failure(service, response)


def failure(service: str, response: httpx.Response, status: int | None = None) -> SiftdeskError:
    """The error for a refusal. Pass `status` for one reported inside an HTTP 200 body."""
    status = status or response.status_code
    body, detail = response.text[:4000], error_detail(response)
    if _NO_BALANCE.search(body) or (status in (402, 432, 433) and _PASSING_402 not in body):
        message = say("{service} has no balance or quota left. Top it up.", service=service)
        return SiftdeskError(Cause.NO_BALANCE, message)
    if status == 401 or _BAD_KEY.search(body) or (status == 403 and _ABOUT_THE_KEY.search(detail)):
        return _key_failure(service, response.request, status)
    if status == 403:
        message = say(
            "{service} refused the request (HTTP 403): {detail}", service=service, detail=detail
        )
        return SiftdeskError(Cause.FORBIDDEN, message)
    if status in (402, 429):
        message = say("{service} is limiting requests. Try again shortly.", service=service)
        return SiftdeskError(Cause.RATE_LIMITED, message, retryable=True)
    message = say(
        "{service} answered HTTP {status}: {detail}", service=service, status=status, detail=detail
    )
    passing = (status == 408 or status >= 500) and _FINAL_500 not in body
    return SiftdeskError(Cause.HTTP_ERROR, message, retryable=passing)


def _key_failure(service: str, request: httpx.Request, status: int) -> SiftdeskError:
    """The body stays out of the message: vendors echo parts of the key there."""
    if any(map(_KEY_HEADER.search, request.headers)):
        message = say(
            "{service} refused the key (HTTP {status}). Check it in Settings.",
            service=service,
            status=status,
        )
    else:
        message = say(
            "{service} wants a key, and none is set for this address. A key is dropped when the "
            "address changes, so enter it again in Settings.",
            service=service,
        )
    return SiftdeskError(Cause.BAD_KEY, message)


def explain(service: str, timeout: float, error: Exception) -> SiftdeskError:
    """The error for a call that got no reply."""
    if isinstance(error, SiftdeskError):
        return error
    if isinstance(error, TimeoutError | httpx.TimeoutException):
        message = say(
            "{service} did not answer within {seconds} seconds.",
            service=service,
            seconds=f"{timeout:g}",
        )
        return SiftdeskError(Cause.TIMEOUT, message, retryable=True)
    reason = str(error) or type(error).__name__
    if "certificate" in reason.lower():
        message = say(
            "The certificate of {service} was not accepted: {reason} If your network inspects "
            "encrypted traffic, add its root certificate to this computer's store.",
            service=service,
            reason=reason,
        )
        return SiftdeskError(Cause.UNREACHABLE, message)
    reason = _connection_fault(error) or reason
    message = say("The connection to {service} failed: {reason}", service=service, reason=reason)
    passing = isinstance(error, httpx.TransportError | H2Error)
    return SiftdeskError(Cause.UNREACHABLE, message, retryable=passing)


def _connection_fault(error: Exception) -> str:
    """The usual faults in words that translate. Any other keeps the library's own."""
    causes: list[BaseException] = [error]
    while (cause := causes[-1].__cause__ or causes[-1].__context__) and cause not in causes:
        causes.append(cause)
    if any(isinstance(cause, socket.gaierror) for cause in causes):
        return say("its name could not be looked up.")
    if isinstance(error, httpx.ConnectError):
        is_tls = any(isinstance(cause, ssl.SSLError) for cause in causes)
        return "" if is_tls else say("nothing answers at that address.")
    if isinstance(error, httpx.NetworkError | httpx.RemoteProtocolError | H2Error):
        return say("it broke off before the reply was complete.")
    return ""


def error_detail(response: httpx.Response) -> str:
    """The service's own words, wherever it nests them."""
    try:
        detail = response.json()
    except ValueError:
        detail = "" if response.text.lstrip().startswith("<") else response.text
    while detail and isinstance(detail, dict | list):
        if isinstance(detail, list):  # as from Gemini
            detail = detail[0]
        else:
            detail = next((detail[key] for key in _MESSAGE_KEYS if detail.get(key)), "")
    return " ".join(str(detail or response.reason_phrase)[:2000].split())


def asked_wait(response: httpx.Response) -> float:
    """The seconds that the other side asks us to wait, or 0."""
    headers = response.headers
    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    with suppress(KeyError, ValueError, OverflowError):
        return parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time()
    if response.status_code == 429:
        with suppress(KeyError, ValueError):  # Brave: per second, then per month
            per_second, _ = headers["x-ratelimit-reset"].split(",")
            return float(per_second)
        with suppress(KeyError, ValueError, TypeError):  # Jina Reader
            return float(response.json()["retryAfter"])
    return 0
