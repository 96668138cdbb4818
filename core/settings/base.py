"""What every section of the settings is built from."""

import re
from typing import Annotated
from urllib.parse import urlsplit, urlunsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
)

from core.messages import say


class Section(BaseModel):
    """A group of settings. Each field has a title and a description; the page and docs use them."""

    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True, allow_inf_nan=False)


def _check_address(address: str) -> str:
    address = address.strip().rstrip("/")
    try:
        parts = urlsplit(address)
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:  # a port that is no number, or a stray bracket
        is_web = False
    if address and not is_web:
        raise ValueError(say("An address starts with http:// or https:// and names a host."))
    if parts.password:
        raise ValueError(say("Put the key in the key field, not in the address."))
    return address


def _check_key(key: SecretStr) -> SecretStr:
    text = key.get_secret_value().strip()
    if not (text.isascii() and text.isprintable()):
        raise ValueError(say("A key holds only plain letters, digits and punctuation."))
    return SecretStr(text)


def _listed(value: object) -> object:
    return re.findall(r"[^\s,，;；、]+", value) if isinstance(value, str) else value


# A list of hosts may also be one string, as in an environment variable.
Hosts = Annotated[list[str], BeforeValidator(_listed)]
Address = Annotated[
    str,
    AfterValidator(_check_address),
    Field(title="Address", description="The service's base URL."),
]
Key = Annotated[
    SecretStr,
    AfterValidator(_check_key),
    Field(title="API key", description="Sent only to the host that it was entered for."),
]


def url_under(address: str, path: str) -> str:
    """The address with this path at its end, once, and before a query such as ?api-version=."""
    parts = urlsplit(address)
    return urlunsplit(parts._replace(path=parts.path.rstrip("/").removesuffix(path) + path))


class Endpoint(Section):
    """A remote service. Changing its host drops its keys."""

    base_url: Address = ""
    api_key: Key = SecretStr("")

    @property
    def host(self) -> str:
        return urlsplit(self.base_url).hostname or ""

    @property
    def bearer(self) -> dict[str, str]:
        """The headers that carry the key, or none when there is no key."""
        if not (key := self.api_key.get_secret_value()):
            return {}
        is_azure = "api-version=" in urlsplit(self.base_url).query
        return {"Authorization": f"Bearer {key}"} | ({"api-key": key} if is_azure else {})

    def url(self, path: str) -> str:
        return url_under(self.base_url, path)
