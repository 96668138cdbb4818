"""The models that run in this process. Their forward passes share a few worker threads."""

import asyncio
import json
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from core.concurrency import gather_all
from core.models.protocols import Floats, unit_length

T = TypeVar("T")

# Small models scale better across batches than within one, so each worker gets few threads.
_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
WORKERS = min(_CORES, 4)
BATCH_TOKENS = 800
WINDOW = 512  # tokens
_READ_CHARACTERS = 8 * WINDOW  # no more can fit, so no more is tokenized
# Dividing the logit keeps good passages apart, where a plain sigmoid would round them all to 1.
RERANK_TEMPERATURE = 3.0
_LIBRARY_DEFAULTS = {
    "TOKENIZERS_PARALLELISM": "false",
    # Kernels are kept for each batch shape. Shapes seldom repeat, and 1,024 take about a gigabyte.
    "ONEDNN_PRIMITIVE_CACHE_CAPACITY": "64",
    "LRU_CACHE_CAPACITY": "64",
}


def _limit_threads() -> None:
    import torch

    torch.set_num_threads(_CORES // WORKERS)


_workers = ThreadPoolExecutor(WORKERS, "model", initializer=_limit_threads)


class _Network:
    """A transformer and its tokenizer, without the wrappers that take twice as long to load."""

    def __init__(self, folder: Path, kind: str, most_tokens: int) -> None:
        for variable, value in _LIBRARY_DEFAULTS.items():
            os.environ.setdefault(variable, value)
        import transformers
        from tokenizers import Tokenizer

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self._device, options = _hardware()
        model = getattr(transformers, kind).from_pretrained(folder, **options)
        self._model, self.config = model.to(self._device), model.config
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(most_tokens)
        self._tokenizer.enable_padding(pad_id=self.config.pad_token_id or 0)

    async def sizes(self, items: Sequence[Any]) -> list[int]:
        """Token counts. Batches of like length waste little on padding."""
        return await asyncio.to_thread(lambda: [len(self._encode([one])[0]) for one in items])

    def _encode(self, items: list[Any]) -> Any:
        most = _READ_CHARACTERS
        cut = [
            one[:most] if isinstance(one, str) else (one[0][:most], one[1][:most]) for one in items
        ]
        return self._tokenizer.encode_batch_fast(cut)

    def run(self, items: list[Any]) -> tuple[Any, Any]:
        """The model's first output for texts or pairs of texts, and the attention mask."""
        import torch

        fields = {"input_ids": "ids", "attention_mask": "attention_mask"}
        if getattr(self.config, "type_vocab_size", 0) > 1:
            fields["token_type_ids"] = "type_ids"
        encoded = self._encode(items)
        inputs = {
            name: torch.tensor([getattr(one, field) for one in encoded], device=self._device)
            for name, field in fields.items()
        }
        with torch.inference_mode():
            output = self._model(**inputs)[0].float().cpu().numpy()
        return output, inputs["attention_mask"].cpu().numpy()


def _hardware() -> tuple[str, dict[str, Any]]:
    """The device, and how to load a model for it. Emulated bfloat16 is slower than float32."""
    import torch

    if torch.cuda.is_available():
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return "cuda", {"dtype": torch.bfloat16 if native else torch.float32}
    features = torch.cpu.get_capabilities()
    if features.get("avx512_bf16") or features.get("amx_bf16"):
        return "cpu", {"dtype": torch.bfloat16, "attn_implementation": "eager"}
    return "cpu", {"dtype": torch.float32}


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
        self._network = _Network(folder, "AutoModel", min(window, WINDOW))
        self._width = self._forward(["warm up"]).shape[1]

    def _forward(self, texts: list[str]) -> Any:
        states, mask = self._network.run(texts)
        # The sum points the same way as the mean, and the vectors are scaled afterwards.
        return states[:, 0] if self._takes_first else np.einsum("btd,bt->bd", states, mask)

    async def embed(self, texts: Sequence[str]) -> Floats:
        if not texts:
            return np.zeros((0, self._width), np.float32)
        return unit_length(
            await _in_batches(self._forward, texts, await self._network.sizes(texts))
        )


class _PairModel:
    def __init__(self, name: str, folder: Path) -> None:
        self._network = _Network(folder, "AutoModelForSequenceClassification", WINDOW)
        self._width = self._forward([("warm", "up")]).shape[1]

    def _forward(self, pairs: list[tuple[str, str]]) -> Any:
        return self._network.run(pairs)[0]

    async def _logits(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        if not pairs:
            return np.zeros((0, self._width), np.float32)
        return await _in_batches(self._forward, pairs, await self._network.sizes(pairs))


class LocalReranker(_PairModel):
    async def score(self, query: str, texts: Sequence[str]) -> Floats:
        logits = await self._logits([(query, text) for text in texts])
        return np.asarray(1 / (1 + np.exp(-logits[:, -1] / RERANK_TEMPERATURE)), np.float32)


class LocalEntailer(_PairModel):
    def __init__(self, name: str, folder: Path) -> None:
        super().__init__(name, folder)
        labels = {label.lower(): index for index, label in self._network.config.id2label.items()}
        self._columns = [labels[label] for label in ("entailment", "neutral", "contradiction")]

    async def logits(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        return (await self._logits(pairs))[:, self._columns]
