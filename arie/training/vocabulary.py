"""A wider vocabulary: common words become one subword each, so the encoder has fewer to read."""

from collections import Counter
from collections.abc import Iterable

import orjson
import torch
from tokenizers import Tokenizer

from arie.errors import ArieError
from arie.nn.network import Network
from arie.runtime.config import ModelConfig
from arie.text.normalize import normalize
from arie.text.words import WORD


def add_words(
    network: Network, config: ModelConfig, tokenizer: Tokenizer, texts: Iterable[str], count: int
) -> Tokenizer:
    """The `count` words that save the most subwords in `texts`. Each starts at the mean of its pieces."""
    data = orjson.loads(tokenizer.to_str())
    vocabulary = data["model"]["vocab"]
    if config.base.rank or data["model"]["type"] != "Unigram" or config.base.vocabulary != "arabic":
        raise ArieError('extra_words needs vocabulary = "arabic" and no `rank`')
    seen = Counter(normalize(word[0]) for text in texts for word in WORD.finditer(text))
    pieces = {word: tokenizer.encode(word, add_special_tokens=False).ids for word in seen if word.isalpha()}
    known = {piece for piece, _ in vocabulary}
    split = (word for word, ids in pieces.items() if len(ids) > 1 and f"▁{word}" not in known)
    words = sorted(split, key=lambda word: (-seen[word] * (len(pieces[word]) - 1), word))[:count]
    # Only just likelier than its pieces, so that other words split as they did, but for this stem.
    vocabulary += [[f"▁{word}", sum(vocabulary[at][1] for at in pieces[word]) + 1e-3] for word in words]
    for stage in network.stages:
        rows = stage.transformer.get_input_embeddings().get_parameter("weight").detach()
        rows = torch.cat([rows, *(rows[pieces[word]].mean(0, keepdim=True) for word in words)])
        stage.transformer.set_input_embeddings(torch.nn.Embedding.from_pretrained(rows, freeze=False))
    config.transformer = config.transformer | {"vocab_size": len(vocabulary)}
    return Tokenizer.from_str(orjson.dumps(data).decode())
