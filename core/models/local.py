"""The models that run in this process. Their forward passes share a few worker threads."""

import asyncio
import json
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from core.concurrency import gather_all
from core.models.encoder import WINDOW, Encoder, Tokens
from core.models.protocols import Floats, unit_length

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


async def _in_batches(
    forward: Callable[[list[Tokens]], Any], encoder: Encoder, texts: Sequence[Any]
) -> Floats:
    """Batch by like length. A caller queues few batches at a time, so that jobs take turns."""
    items = await asyncio.to_thread(encoder.tokenize, texts)
    sizes = [len(tokens.ids) for tokens in items]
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


def _described(folder: Path, name: str) -> Any:
    """One of the files in which Sentence Transformers describes a model, if it is there."""
    return json.loads((folder / name).read_bytes()) if (folder / name).exists() else {}


class LocalEmbedder:
    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        pooling = _described(folder, "1_Pooling/config.json")
        modes = {key for key, value in pooling.items() if key.startswith("pooling_mode_") and value}
        mode = pooling.get("pooling_mode") or " ".join(modes) or "mean"
        if not ("mean" in mode or "cls" in mode) or any(folder.glob("*_Dense")):
            raise ValueError("only models with mean or CLS pooling and no dense layer can be used")
        self._takes_first = "cls" in mode
        window = _described(folder, "sentence_bert_config.json").get("max_seq_length") or WINDOW
        self._encoder = Encoder(folder, "AutoModel", window)
        self._width = self._forward(self._encoder.tokenize(["warm up"])).shape[1]

    def _forward(self, batch: list[Tokens]) -> Any:
        states, mask = self._encoder.run(batch)
        # The sum points the same way as the mean, and the vectors are scaled afterwards.
        return states[:, 0] if self._takes_first else np.einsum("btd,bt->bd", states, mask)

    async def embed(self, texts: Sequence[str]) -> Floats:
        if not texts:
            return np.zeros((0, self._width), np.float32)
        return unit_length(await _in_batches(self._forward, self._encoder, texts))


class _PairModel:
    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        self._encoder = Encoder(folder, "AutoModelForSequenceClassification")
        self._width = self._forward(self._encoder.tokenize([("warm", "up")])).shape[1]

    def _forward(self, batch: list[Tokens]) -> Any:
        return self._encoder.run(batch)[0]

    async def _logits(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        if not pairs:
            return np.zeros((0, self._width), np.float32)
        return await _in_batches(self._forward, self._encoder, pairs)


class LocalReranker(_PairModel):
    async def score(self, query: str, texts: Sequence[str]) -> Floats:
        logits = await self._logits([(query, text) for text in texts])
        return np.asarray(1 / (1 + np.exp(-logits[:, -1] / RERANK_TEMPERATURE)), np.float32)


class LocalEntailer(_PairModel):
    def __init__(self, name: str, folder: Path) -> None:
        super().__init__(name, folder)
        labels = {label.lower(): index for index, label in self._encoder.config.id2label.items()}
        self._columns = [labels[label] for label in ("entailment", "neutral", "contradiction")]

    async def logits(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        return (await self._logits(pairs))[:, self._columns]
