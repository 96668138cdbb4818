"""Failures, named by cause. Each message says what happened and what to do next."""

from enum import StrEnum


class Cause(StrEnum):
    # What the analyst gave
    BAD_INPUT = "bad_input"
    BAD_SETTINGS = "bad_settings"
    TOO_LARGE = "too_large"
    NOT_FOUND = "not_found"
    # The network
    PRIVATE_ADDRESS = "private_address"
    FAKE_IP = "fake_ip"
    LOCAL_ONLY = "local_only"
    UNREACHABLE = "unreachable"
    TIMEOUT = "timeout"
    HTTP_ERROR = "http_error"
    NEEDS_CONTACT = "needs_contact"
    # What came back in place of a document
    BLOCKED = "blocked"
    LOGIN_WALL = "login_wall"
    SCRIPT_ONLY = "script_only"
    SCANNED = "scanned"
    ENCRYPTED = "encrypted"
    DAMAGED = "damaged"
    UNSUPPORTED = "unsupported"
    EMPTY = "empty"
    PARTIAL = "partial"
    RETRACTED = "retracted"
    # Services
    BAD_KEY = "bad_key"
    FORBIDDEN = "forbidden"
    NO_BALANCE = "no_balance"
    RATE_LIMITED = "rate_limited"
    BAD_REPLY = "bad_reply"
    SUSPENDED = "suspended"
    # Models
    MODEL_UNAVAILABLE = "model_unavailable"
    CONTENT_REFUSED = "content_refused"
    CUT_OFF = "cut_off"
    PROMPT_TOO_LONG = "prompt_too_long"
    OVER_BUDGET = "over_budget"
    # This machine
    STORAGE = "storage"


class SiftdeskError(Exception):
    """A failure that the analyst can understand and act on."""

    def __init__(
        self,
        kind: Cause,
        message: str,
        *,
        retryable: bool = False,
        host: str | None = None,
    ) -> None:
        super().__init__(kind, message)
        self.kind = kind
        self.message = message
        self.retryable = retryable
        self.host = host  # set when allowing this host would lift the refusal

    def __str__(self) -> str:
        return self.message
