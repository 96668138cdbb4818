"""Settings of the chat, embedding, rerank and entailment models."""

from typing import Literal

from pydantic import Field

from core.settings.base import Address, Endpoint, Section


class Chat(Endpoint):
    enabled: bool = Field(
        True, title="Use the chat model", description="Switch off to work by extraction alone."
    )
    model: str = Field("", title="Model", description="The model's name at the service.")
    context_tokens: int = Field(
        32_000,
        ge=1000,
        title="Context window",
        description="The tokens that the model can hold, its reply included.",
    )
    concurrency: int = Field(
        16,
        ge=1,
        le=128,
        title="Calls at once",
        description="The most calls in flight. It drops by itself when the service pushes back.",
    )
    timeout: float = Field(
        120,
        gt=0,
        title="Timeout",
        description="Seconds of silence that end a call. A reply may take longer in all.",
    )

    @property
    def ready(self) -> bool:
        return self.enabled and bool(self.base_url and self.model)


CHAT_PRESETS: dict[str, dict[str, str | int]] = {
    "Kimi": {"base_url": "https://api.moonshot.cn/v1", "model": "kimi-k2.6"},
    "DeepSeek": {"base_url": "https://api.deepseek.com", "model": "deepseek-flash"},
    "ARK": {"base_url": "https://ark.cn-beijing.volces.com/api/v3", "model": ""},
    "OpenAI": {"base_url": "https://api.openai.com/v1", "model": ""},
    "Ollama": {
        "base_url": "http://127.0.0.1:11434/v1",
        "model": "",
        "context_tokens": 4096,
        "concurrency": 2,
    },
}


class Scoring(Endpoint):
    timeout: float = Field(30, gt=0, title="Timeout", description="Seconds to wait for one reply.")


class Embedding(Scoring):
    enabled: bool = Field(
        True, title="Use embeddings", description="Switch off to rank without similarity."
    )
    model: str = Field(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        title="Model",
        description="A Hugging Face name or a folder; with an address, the service's model name.",
    )
    style: Literal["openai", "ark"] = Field(
        "openai",
        title="Protocol",
        description="openai calls /embeddings; ark calls /embeddings/multimodal, a text at a time.",
    )
    batch_size: int = Field(
        32,
        ge=1,
        le=2048,
        title="Batch size",
        description="Texts in one remote call. It shrinks when the service rejects a batch.",
    )


class Rerank(Scoring):
    enabled: bool = Field(
        True, title="Use the reranker", description="Switch off to rank without it."
    )
    model: str = Field(
        "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
        title="Model",
        description="A Hugging Face name or a folder; with an address, the service's model name.",
    )
    shortlist: int = Field(
        32,
        ge=1,
        le=1000,
        title="Short list",
        description="How many of the best passages the reranker reads.",
    )


_MULTILINGUAL_ENTAILER = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
_ENGLISH_ENTAILER = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"


class Entailment(Section):
    enabled: bool = Field(
        True,
        title="Use the entailment model",
        description="It judges whether a quote supports a statement.",
    )
    model: str = Field(
        _MULTILINGUAL_ENTAILER,
        title="Model",
        description="A Hugging Face name or a folder.",
    )
    english_model: str = Field(
        "",
        title="Model for English",
        description="If empty, the default model leaves English to its English counterpart, "
        "and any other model reads all languages itself.",
    )

    @property
    def for_english(self) -> str:
        is_default = self.model == _MULTILINGUAL_ENTAILER
        return self.english_model or (_ENGLISH_ENTAILER if is_default else self.model)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([self.for_english, self.model]))


class Downloads(Section):
    mirror: Address = Field(
        "",
        title="Model mirror",
        description="Download models here in place of Hugging Face, such as https://hf-mirror.com.",
    )
