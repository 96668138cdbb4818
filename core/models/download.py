"""Finds a model's files: in a folder, in the Hugging Face cache, or by downloading them."""

import io
import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.net.transport import library_client_options
from core.settings import Settings

_OTHER_FORMATS = ["onnx/*", "openvino/*"]
_WEIGHTS = ("*.safetensors", "pytorch_model*.bin")  # in order of preference


@dataclass
class Download:
    """Bytes so far. The downloading thread writes it and any job may read it."""

    done: int = 0
    total: int = 0


def local_folder(name: str) -> Path | None:
    """Where the whole model already lies on this machine, if it does."""
    from huggingface_hub import snapshot_download

    if Path(name).expanduser().is_dir():
        return Path(name).expanduser()
    for weights in _WEIGHTS:
        try:
            folder = Path(snapshot_download(name, local_files_only=True, **_patterns(weights)))
        except (OSError, ValueError):
            continue
        if any(folder.glob(weights)):
            return folder
    return None


def fetch_model(name: str, settings: Settings, progress: Download) -> Path:
    if folder := local_folder(name):
        return folder
    if settings.privacy.local_only:
        message = say("The model {name} was not downloaded: “Local only” is on.", name=name)
        raise SiftdeskError(Cause.MODEL_UNAVAILABLE, message)
    try:
        return _download(name, settings, progress)
    except Exception as error:  # the hub client's errors share no base class
        message = say(
            "The model {name} could not be downloaded ({reason}). If Hugging Face is out of "
            "reach, set a model mirror in Settings.",
            name=name,
            reason=type(error).__name__,
        )
        raise SiftdeskError(Cause.MODEL_UNAVAILABLE, message) from error


def _download(name: str, settings: Settings, progress: Download) -> Path:
    import httpx2
    from huggingface_hub import constants, set_client_factory, snapshot_download
    from tqdm import tqdm

    class Meter(tqdm):  # type: ignore[misc]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **{**options, "file": io.StringIO(), "disable": False})

        def update(self, n: float = 1) -> None:
            super().update(n)
            if self.unit == "B" and self.total:
                progress.done, progress.total = max(progress.done, self.n), self.total

    if constants.HF_HUB_OFFLINE:
        raise ConnectionError
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    endpoint = settings.downloads.mirror or constants.ENDPOINT
    # hf_xet would fetch the weights with a client of its own, past the mirror and the proxy.
    constants.HF_HUB_DISABLE_XET = True
    constants.HF_HUB_DISABLE_TELEMETRY = True  # which calls huggingface.co despite a mirror
    options = library_client_options(endpoint, settings.network)
    set_client_factory(lambda: httpx2.Client(**options, follow_redirects=True, timeout=10))
    # The user's Hugging Face token is not for a mirror's eyes.
    token = False if settings.downloads.mirror else None
    for weights in _WEIGHTS:
        folder = snapshot_download(
            name, endpoint=endpoint, tqdm_class=Meter, token=token, **_patterns(weights)
        )
        if any(Path(folder).glob(weights)):
            return Path(folder)
    raise FileNotFoundError(name)


def _patterns(weights: str) -> dict[str, Any]:
    return {"allow_patterns": ["*.json", weights], "ignore_patterns": _OTHER_FORMATS}
