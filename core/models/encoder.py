"""A transformer and its tokenizer, loaded in as little time and memory as the libraries allow."""

import hashlib
import os
from collections.abc import Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from core.errors import Cause, SiftdeskError
from core.messages import say

WINDOW = 512  # tokens
_READ_CHARACTERS = 8 * WINDOW  # no more can fit, so no more is tokenized
_USUAL_TOKENS = 128  # in one call
_LIBRARY_DEFAULTS = {
    "TOKENIZERS_PARALLELISM": "false",
    # Kernels are kept for each batch shape. Shapes seldom repeat, and 1,024 take about a gigabyte.
    "ONEDNN_PRIMITIVE_CACHE_CAPACITY": "64",
    "LRU_CACHE_CAPACITY": "64",
}
_tokenizers: dict[bytes, Any] = {}


def require_pytorch() -> None:
    """PyTorch is left out of the install on systems for which it has no build."""
    if not find_spec("torch"):
        message = say(
            "Local models need PyTorch, which is not installed; it has no build for some "
            "systems, such as Intel Macs. Use a model service in Settings, or work on keywords."
        )
        raise SiftdeskError(Cause.MODEL_UNAVAILABLE, message)


class Tokens(NamedTuple):
    ids: list[int]
    type_ids: list[int]


class Encoder:
    def __init__(self, folder: Path, kind: str, window: int = WINDOW) -> None:
        for variable, value in _LIBRARY_DEFAULTS.items():
            os.environ.setdefault(variable, value)
        self._model, self._tokenizer = _model(folder, kind), _tokenizer(folder)
        self._window, self.config = min(window, WINDOW), self._model.config

    def tokenize(self, items: Sequence[str | tuple[str, str]]) -> list[Tokens]:
        """Texts or pairs of texts, cut to the model's window."""
        return [self._tokens(item) for item in items]

    def _tokens(self, item: str | tuple[str, str]) -> Tokens:
        texts = [item] if isinstance(item, str) else item
        cut = tuple(text[:_READ_CHARACTERS] for text in texts)
        [encoded] = self._tokenizer.encode_batch_fast([cut if len(cut) > 1 else cut[0]])
        # A short window still ends with the closing mark.
        fields = encoded.ids, encoded.type_ids
        return Tokens(*(field[:-1][: self._window - 1] + field[-1:] for field in fields))

    def run(self, batch: Sequence[Tokens]) -> tuple[Any, Any]:
        """The model's first output, and the attention mask."""
        import torch

        longest = max(len(tokens.ids) for tokens in batch)

        def padded(rows: Sequence[list[int]], padding: int = 0) -> Any:
            full = [row + [padding] * (longest - len(row)) for row in rows]
            return torch.tensor(full, device=self._model.device)

        ids, type_ids = zip(*batch, strict=True)
        mask = padded([[1] * len(row) for row in ids])
        inputs = {"input_ids": padded(ids, self.config.pad_token_id or 0), "attention_mask": mask}
        if getattr(self.config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = padded(type_ids)
        with torch.inference_mode():
            return self._model(**inputs)[0].float().cpu().numpy(), mask.cpu().numpy()


def _tokenizer(folder: Path) -> Any:
    """Models with one vocabulary share a tokenizer: each takes a second to build, and 300 MB."""
    from tokenizers import Tokenizer

    content = (folder / "tokenizer.json").read_bytes()
    parts = from_json(content) | {"truncation": None, "padding": None}
    parts["added_tokens"] = [sorted(token.items()) for token in parts["added_tokens"]]
    key = hashlib.sha256(to_json(parts)).digest()
    if key not in _tokenizers:
        _tokenizers[key] = tokenizer = Tokenizer.from_buffer(content)
        tokenizer.enable_truncation(WINDOW)
        tokenizer.no_padding()
    return _tokenizers[key]


def _model(folder: Path, kind: str) -> Any:
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    load, features = getattr(transformers, kind).from_pretrained, torch.cpu.get_capabilities()
    # Emulated bfloat16 is slower than float32.
    if torch.cuda.is_available():
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        model = load(folder, dtype=torch.bfloat16 if native else torch.float32).to("cuda")
    elif features.get("avx512_bf16") or features.get("amx_bf16"):
        model = _converted(load(folder, attn_implementation="eager"), folder, torch.bfloat16)
    else:
        model = _converted(load(folder), folder, torch.float32)
    if model.config.model_type == "deberta-v2":
        _project_positions_once(model.base_model.encoder)
    if model.device.type == "cpu" and features.get("avx2") and torch.backends.mkldnn.is_available():
        _pack_weights(model)
    return model


def _converted(model: Any, folder: Path, dtype: Any) -> Any:
    """The word table is most of a model, so it stays mapped on disk and is converted row by row."""
    words = model.get_input_embeddings().weight
    table, words.data = words.data, words.data[:0]
    for tensor in (*model.parameters(), *model.buffers()):
        tensor.data = tensor.data.to(dtype if tensor.is_floating_point() else None, copy=True)
    words.data = _mapped_anew(table, folder / "model.safetensors")
    for module in model.modules():
        if getattr(module, "weight", None) is words:
            module.register_forward_hook(lambda _module, _ids, rows: rows.to(dtype))
    return model


def _mapped_anew(table: Any, file: Path) -> Any:
    """The first mapping would keep in memory the pages of all the weights that were copied."""
    from safetensors.torch import load_file

    stored = load_file(file) if file.exists() else {}
    tables = (one for name, one in stored.items() if name.endswith("word_embeddings.weight"))
    return next((one for one in tables if one.shape == table.shape), table)


def _pack_weights(model: Any) -> None:
    """PyTorch rearranges each weight matrix on every call, and its float32 kernel is slow on AMD.

    oneDNN takes them arranged once, which is what `torch.compile` would do with a C++ compiler.
    """
    import torch

    kernels = torch.ops.mkldnn
    for layer in (one for one in model.modules() if type(one) is torch.nn.Linear):
        packed = kernels._reorder_linear_weight(layer.weight.data, _USUAL_TOKENS)
        layer.weight.data = layer.weight.data.new_empty(0)
        layer.forward = partial(
            lambda weight, bias, rows: kernels._linear_pointwise(
                rows, weight, bias, "none", [], ""
            ),
            packed,
            layer.bias,
        )


def _project_positions_once(stack: Any) -> None:
    """DeBERTa would project its 512 positions on every call: as much work as a short pair."""
    import torch

    with torch.inference_mode():
        for attention in (layer.attention.self for layer in stack.layer):
            if attention.relative_attention and attention.share_att_key:
                positions = stack.get_rel_embedding()[None]
                queries, keys = attention.query_proj(positions), attention.key_proj(positions)
                attention.share_att_key = False
                attention.pos_query_proj = lambda _, known=queries: known
                attention.pos_key_proj = lambda _, known=keys: known
