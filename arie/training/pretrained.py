"""A Hugging Face encoder, with fewer layers or a smaller vocabulary if the recipe says so."""

import re
from pathlib import Path
from typing import Any

import orjson
import torch
import transformers
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer, PreTrainedModel

from arie.errors import ModelError, first_line
from arie.runtime.config import Base
from arie.runtime.hub import download_base

COMMON_LATIN_PIECES = 5000

_ARABIC_PIECE = re.compile("▁?[ء-غف-يپچڤگڭ]+")
_NUMBER_PIECE = re.compile(r"▁?[0-9]+(?:[.,][0-9]+)?")
_LATIN_PIECE = re.compile("▁?[A-Za-z]+")
_SINGLE_PIECE = re.compile("▁?[!-\u017f\u0600-\u06ff\u0750-\u077f\u2010-\u27bf\U0001f300-\U0001faff]?")


def load_pretrained(base: Base) -> tuple[PreTrainedModel, Tokenizer]:
    folder = download_base(base)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    overrides: dict[str, Any] = {"num_hidden_layers": base.keep_layers} if base.keep_layers else {}
    try:
        transformer = AutoModel.from_pretrained(folder, dtype=torch.float32, **overrides)
        tokenizer = _load_tokenizer(folder)
    except (OSError, ValueError) as error:
        raise ModelError(
            f"{base.name}: not an encoder that transformers loads ({first_line(error)})"
        ) from None
    if base.vocabulary == "arabic":
        tokenizer = _cut_vocabulary(transformer, tokenizer)
    return transformer, tokenizer


def _load_tokenizer(folder: Path) -> Tokenizer:
    if (folder / "tokenizer.json").exists():
        return Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer: Tokenizer = AutoTokenizer.from_pretrained(folder).backend_tokenizer
    return tokenizer


def _cut_vocabulary(transformer: PreTrainedModel, tokenizer: Tokenizer) -> Tokenizer:
    """Keep the pieces that normalised Arabic text can use. Arabic words split as they did before."""
    data = orjson.loads(tokenizer.to_str())
    if data["model"]["type"] != "Unigram":
        raise ModelError('vocabulary = "arabic" needs a SentencePiece encoder; use "full" with this one')
    pieces = data["model"]["vocab"]
    specials = next(at for at, (piece, _) in enumerate(pieces) if not re.fullmatch(r"[<\[].+[>\]]", piece))
    latin = [at for at, (piece, _) in enumerate(pieces) if _LATIN_PIECE.fullmatch(piece)]
    latin.sort(key=lambda at: -pieces[at][1])
    patterns = (_ARABIC_PIECE, _NUMBER_PIECE, _SINGLE_PIECE)
    wanted = {at for at, (piece, _) in enumerate(pieces) if any(p.fullmatch(piece) for p in patterns)}
    kept = sorted(wanted.union(range(specials), latin[:COMMON_LATIN_PIECES]))
    data["model"]["vocab"] = [pieces[at] for at in kept]
    data["added_tokens"] = [token for token in data["added_tokens"] if token["id"] < specials]
    data["normalizer"] = None  # its work, NFKC, is done before a word gets here

    rows = transformer.get_input_embeddings().get_parameter("weight").detach()[kept]
    transformer.set_input_embeddings(torch.nn.Embedding.from_pretrained(rows))
    transformer.config.vocab_size = len(kept)
    return Tokenizer.from_str(orjson.dumps(data).decode())
