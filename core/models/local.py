"""The models that run in this process. Their forward passes share a few worker threads."""

import asyncio
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from core.concurrency import gather_all
from core.models.protocols import Floats, unit_length
from core.text.tokens import count_tokens

T = TypeVar("T")

# Small models scale better across batches than within one, so each worker gets few threads.
_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
WORKERS = min(_CORES, 4)
BATCH_TOKENS = 800
# Dividing the logit keeps good passages apart, where a plain sigmoid would round them all to 1.
RERANK_TEMPERATURE = 3.0


def _limit_threads() -> None:
    import torch

    torch.set_num_threads(_CORES // WORKERS)


_workers = ThreadPoolExecutor(WORKERS, "model", initializer=_limit_threads)


def _options() -> dict[str, Any]:
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    if torch.cuda.is_available():
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        features = torch.cpu.get_capabilities()
        native = bool(features.get("avx512_bf16") or features.get("amx_bf16"))
    dtype = torch.bfloat16 if native else torch.float32
    return {"local_files_only": True, "model_kwargs": {"dtype": dtype}}


async def _in_batches(
    forward: Callable[[list[T]], Any], items: Sequence[T], sizes: Sequence[int]
) -> Floats:
    """Batch by like length. A caller queues few batches at a time, so that jobs take turns."""
    order = sorted(range(len(items)), key=sizes.__getitem__, reverse=True)
    budget = min(BATCH_TOKENS, sum(sizes) / WORKERS * 1.2)
    batches: list[list[int]] = []
    for index in order:
        if batches and (len(batches[-1]) + 1) * sizes[batches[-1][0]] <= budget:
            batches[-1].append(index)
        else:
            batches.append([index])
    turns = asyncio.Semaphore(WORKERS)

    async def run(batch: list[int]) -> Any:
        async with turns:
            loop = asyncio.get_running_loop()
            return await loop.run_in_executor(_workers, forward, [items[i] for i in batch])

    rows = np.concatenate(await gather_all(map(run, batches)), dtype=np.float32)
    restored: Floats = rows[np.argsort(order)]
    return restored


def _size(*texts: str) -> int:
    return sum(count_tokens(text[:4000]) + 2 for text in texts)


class LocalEmbedder:
    def __init__(self, name: str, folder: Path) -> None:
        options = _options()
        from sentence_transformers import SentenceTransformer

        self.name = name
        self._model = SentenceTransformer(str(folder), **options)
        self._width = len(self._forward(["warm up"])[0])

    def _forward(self, texts: list[str]) -> Any:
        return self._model.encode(texts, batch_size=len(texts), show_progress_bar=False)

    async def embed(self, texts: Sequence[str]) -> Floats:
        if not texts:
            return np.zeros((0, self._width), np.float32)
        return unit_length(await _in_batches(self._forward, texts, [_size(t) for t in texts]))


class _PairModel:
    def __init__(self, name: str, folder: Path) -> None:
        options = _options()
        import torch
        from sentence_transformers import CrossEncoder

        self._model = CrossEncoder(
            str(folder), max_length=512, activation_fn=torch.nn.Identity(), **options
        )
        self._width = self._forward([("warm", "up")]).shape[1]

    def _forward(self, pairs: list[tuple[str, str]]) -> Any:
        logits = self._model.predict(pairs, batch_size=len(pairs), show_progress_bar=False)
        return logits.reshape(len(pairs), -1)

    async def _logits(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        if not pairs:
            return np.zeros((0, self._width), np.float32)
        return await _in_batches(self._forward, pairs, [_size(*pair) for pair in pairs])


class LocalReranker(_PairModel):
    async def score(self, query: str, texts: Sequence[str]) -> Floats:
        logits = await self._logits([(query, text) for text in texts])
        return np.asarray(1 / (1 + np.exp(-logits[:, -1] / RERANK_TEMPERATURE)), np.float32)


class LocalEntailer(_PairModel):
    def __init__(self, name: str, folder: Path) -> None:
        super().__init__(name, folder)
        config: Any = self._model.config
        labels = {label.lower(): index for index, label in config.id2label.items()}
        self._columns = [labels[label] for label in ("entailment", "neutral", "contradiction")]

    async def logits(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        return (await self._logits(pairs))[:, self._columns]
