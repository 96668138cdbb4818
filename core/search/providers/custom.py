"""A JSON search service that the settings describe."""

import hmac
import time
from typing import Any

import httpx

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.net.replies import error_detail
from core.search.parsing import hit, plain
from core.search.provider import Page, Provider
from core.search.query import Query
from core.settings.providers import CustomApi

_ABSENT = object()


class Custom(Provider[CustomApi]):
    source_type = "custom"
    topics = ("any",)
    needs_key = False

    def request(self, query: Query) -> httpx.Request:
        config = self.config
        fields: list[tuple[str, str | int]] = [
            (config.query_parameter, query.text),
            (config.count_parameter, query.count),
            (config.cursor_parameter, query.cursor),
        ]
        params = {name: value for name, value in fields if name and value}
        url, headers = httpx.URL(self.base_url), self._credentials(query.text)
        if config.method == "POST":
            return httpx.Request("POST", url, headers=headers, json=params)
        return httpx.Request("GET", url.copy_merge_params(params), headers=headers)

    def parse(self, response: httpx.Response, query: Query) -> Page:
        config, body = self.config, response.json()
        items = _at(body, config.items_path, _ABSENT) if config.items_path else body
        if not isinstance(items, list | None):
            message = say(
                "The reply of {service} has no list of results at “{path}”. It says: {detail}",
                service=self.title,
                path=config.items_path,
                detail=error_detail(response),
            )
            raise SiftdeskError(Cause.BAD_REPLY, message)
        hits = [
            hit(
                _at(item, config.url_path),
                _at(item, config.title_path),
                _at(item, config.snippet_path),
                _at(item, config.date_path),
                metadata={path: _at(item, path) for path in config.metadata_paths},
            )
            for item in items or []
        ]
        return Page(hits=hits, cursor=plain(_at(body, config.cursor_path)))

    def _credentials(self, text: str) -> dict[str, str]:
        if not (secret := self.config.secret.get_secret_value()):
            return self.config.bearer
        timestamp = str(int(time.time()))
        signature = hmac.digest(secret.encode(), f"{self.key}{timestamp}{text}".encode(), "sha256")
        return {"X-API-Key": self.key, "X-Timestamp": timestamp, "X-Signature": signature.hex()}


def _at(value: Any, path: str, default: object = None) -> Any:
    """Follow a dotted path, in which a number picks from a list."""
    try:
        for step in path.split("."):
            value = value[int(step)] if isinstance(value, list) else value[step]
    except (LookupError, TypeError, ValueError):
        return default
    return value
