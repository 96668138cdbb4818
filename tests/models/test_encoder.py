import numpy as np
import pytest
import torch
import transformers

from core.models.download import Download, fetch_model
from core.models.encoder import Encoder
from core.settings import Settings

KIND = "AutoModelForSequenceClassification"
PAIRS = [
    ("渡轮的造价是1200万美元。", "The ferry cost money."),
    ("It rained. " * 300, "It was dry."),
]


def folder_of(section):
    return fetch_model(getattr(Settings(), section).model, Settings(), Download())


def plain_logits(folder):
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=str(folder / "tokenizer.json"))
    model = getattr(transformers, KIND).from_pretrained(folder, dtype=torch.float32)
    with torch.inference_mode():
        inputs = [tokenizer(*pair, truncation=True, max_length=512).input_ids for pair in PAIRS]
        return np.concatenate([model(torch.tensor([ids])).logits for ids in inputs])


def test_the_entailment_model_answers_as_it_does_when_loaded_plainly():
    encoder = Encoder(folder := folder_of("entailment"), KIND)
    logits, _ = encoder.run(encoder.tokenize(PAIRS))
    assert logits == pytest.approx(plain_logits(folder), abs=0.2)


def test_a_model_that_uses_its_word_table_twice_loads_from_a_folder(tmp_path):
    sizes = {"encoder_layers": 1, "decoder_layers": 1, "d_model": 16, "vocab_size": 250_002}
    config = transformers.BartConfig(**sizes)
    transformers.BartForSequenceClassification(config).save_pretrained(tmp_path)
    (tmp_path / "tokenizer.json").write_bytes((folder_of("rerank") / "tokenizer.json").read_bytes())
    encoder = Encoder(tmp_path, KIND)
    logits, _ = encoder.run(encoder.tokenize(PAIRS))
    assert logits == pytest.approx(plain_logits(tmp_path), abs=0.01)


def test_models_that_share_a_tokenizer_keep_their_own_windows():
    short, long = (
        Encoder(folder_of("embedding"), "AutoModel", 8),
        Encoder(folder_of("rerank"), KIND),
    )
    [cut], [whole] = (encoder.tokenize(["tide " * 50]) for encoder in (short, long))
    assert len(whole.ids) > 50
    assert cut.ids == [*whole.ids[:7], whole.ids[-1]]
