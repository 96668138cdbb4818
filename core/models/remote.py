"""Embedding and rerank services."""

from collections.abc import Sequence
from typing import Any

import httpx
import numpy as np

from core.concurrency import gather_all
from core.models.protocols import Floats, unit_length
from core.net.http import Http, Service
from core.net.masking import outgoing
from core.net.replies import check_status, failure
from core.settings import Settings

RERANK_BATCH = 50  # Bocha's limit, the lowest known
LONGEST_TEXT = 4000


def _sendable(text: str, settings: Settings) -> str:
    # Masking costs a score nothing, so every text is treated as private.
    return outgoing(text, settings, private=True)[:LONGEST_TEXT].strip() or "-"


def _check_body(service: str, response: httpx.Response) -> None:
    """Some services put a failure's code inside an HTTP 200 body."""
    check_status(service, response)
    code = str(response.json().get("code") or 200)
    if code != "200":
        raise failure(service, response, int(code))


def _by_index(items: list[dict[str, Any]], field: str, count: int) -> Floats:
    values = {item.get("index") or 0: item[field] for item in items}  # Gemini leaves out a 0
    return _finite([values[index] for index in range(count)])


def _finite(values: object) -> Floats:
    return np.asarray_chkfinite(values, dtype=np.float32)


class RemoteEmbedder:
    def __init__(self, settings: Settings, http: Http) -> None:
        self._settings, self._http = settings, http
        self._config = settings.embedding
        self._service = Service(self._config.host, "embed", self._config.timeout, extra_retries=3)
        self._batch_size = 1 if self._config.style == "ark" else self._config.batch_size
        self.name = f"{self._config.base_url} {self._config.model}"

    async def embed(self, texts: Sequence[str]) -> Floats:
        if not texts:
            return np.zeros((0, 0), np.float32)
        size = self._batch_size
        batches = [texts[start : start + size] for start in range(0, len(texts), size)]
        return np.concatenate(await gather_all(map(self._embed_batch, batches)))

    async def _embed_batch(self, texts: Sequence[str]) -> Floats:
        inputs = [_sendable(text, self._settings) for text in texts]
        fuses_inputs = self._config.style == "ark"
        request = httpx.Request(
            "POST",
            self._config.url("/embeddings/multimodal" if fuses_inputs else "/embeddings"),
            headers=self._config.bearer,
            json={
                "model": self._config.model,
                "input": [{"type": "text", "text": inputs[0]}] if fuses_inputs else inputs,
                "encoding_format": "float",
            },
        )

        def parse(response: httpx.Response) -> Floats | None:
            if response.status_code in (400, 413, 422) and len(texts) > 1:
                return None
            _check_body(self._service.name, response)
            data = response.json()["data"]
            if fuses_inputs:
                return unit_length(_finite([data["embedding"]]))
            return unit_length(_by_index(data, "embedding", len(texts)))

        vectors = await self._http.call(self._service, request, parse, check=lambda *_: None)
        if vectors is not None:
            return vectors
        self._batch_size = min(self._batch_size, len(texts) // 2)
        return await self.embed(texts)


class RemoteReranker:
    """Jina, Cohere and Bocha take the same request; Bocha nests its reply under `data`."""

    def __init__(self, settings: Settings, http: Http) -> None:
        self._settings, self._http = settings, http
        self._config = settings.rerank
        self._gives_logits = False
        self._service = Service(self._config.host, "rerank", self._config.timeout, extra_retries=3)

    async def score(self, query: str, texts: Sequence[str]) -> Floats:
        batches = [texts[i : i + RERANK_BATCH] for i in range(0, len(texts), RERANK_BATCH)]
        parts = await gather_all(self._score_batch(query, batch) for batch in batches)
        scores = np.concatenate([np.zeros(0, np.float32), *parts])
        # Some servers answer in logits. Clipping those would tie all the good texts at 1.
        self._gives_logits |= bool((np.abs(scores) > 1.001).any())
        return (1 + np.tanh(scores / 2)) / 2 if self._gives_logits else scores.clip(0, 1)

    async def _score_batch(self, query: str, texts: Sequence[str]) -> Floats:
        request = httpx.Request(
            "POST",
            self._config.url("/rerank"),
            headers=self._config.bearer,
            json={
                "model": self._config.model,
                "query": _sendable(query, self._settings),
                "documents": [_sendable(text, self._settings) for text in texts],
            },
        )

        def parse(response: httpx.Response) -> Floats:
            body = response.json()
            return _by_index(body.get("data", body)["results"], "relevance_score", len(texts))

        return await self._http.call(self._service, request, parse, _check_body)
