"""Entity-only taggers of the usual shape, BERT-base, with random weights: speed does not depend on them."""

import logging
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from onnxruntime.quantization import quantize_dynamic
from transformers import BertConfig, BertForTokenClassification, BertModel

from arie.runtime.cores import usable_cores
from arie.text.morphology import import_camel_data

SUBWORDS_A_WORD = 1.3  # an Arabic-only vocabulary, such as AraBERT's
BATCH = 16


def _lengths(sentence_words: list[int]) -> list[int]:
    return [min(512, round(SUBWORDS_A_WORD * words) + 2) for words in sentence_words]


def _bert() -> BertModel:
    return BertModel(BertConfig(vocab_size=30000), add_pooling_layer=False).eval()


def camel_recognizer(sentences: list[list[str]]) -> float:
    """Words a second for camel-tools' own class. It pads to 256, so its vocabulary does not matter."""
    import_camel_data()
    from camel_tools.ner import NERecognizer

    torch.set_num_threads(usable_cores())
    labels = dict(enumerate(NERecognizer.labels()))
    with tempfile.TemporaryDirectory() as folder:
        BertForTokenClassification(BertConfig(vocab_size=30000, id2label=labels)).save_pretrained(folder)
        Path(folder, "vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\n")
        recognizer = NERecognizer(folder, use_gpu=False)
        started = time.perf_counter()
        recognizer.predict(sentences)
        return sum(map(len, sentences)) / (time.perf_counter() - started)


def torch_by_sentence(sentence_words: list[int]) -> float:
    """Words a second, as a transformers pipeline runs it."""
    bert = _bert()
    torch.set_num_threads(usable_cores())
    started = time.perf_counter()
    with torch.inference_mode():
        for length in _lengths(sentence_words):
            bert(torch.randint(30000, (1, length)))
    return sum(sentence_words) / (time.perf_counter() - started)


def onnx_int8_sorted(sentence_words: list[int]) -> float:
    """Words a second for the encoder alone: int8, in batches of like lengths."""
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        exported, quantized = Path(folder, "float.onnx"), Path(folder, "int8.onnx")
        free = {0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC}
        sample = (torch.zeros(2, 9, dtype=torch.long),)
        program = torch.onnx.export(_bert(), sample, dynamic_shapes=(free,), verbose=False)
        graph = program.model_proto
        graph.graph.ClearField("value_info")
        exported.write_bytes(graph.SerializeToString())
        quantize_dynamic(exported, quantized, op_types_to_quantize=["MatMul"], reduce_range=True)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = usable_cores()
        session = onnxruntime.InferenceSession(quantized, options)
    lengths, name = sorted(_lengths(sentence_words)), session.get_inputs()[0].name
    started = time.perf_counter()
    for first in range(0, len(lengths), BATCH):
        batch = lengths[first : first + BATCH]
        session.run(None, {name: np.random.randint(30000, size=(len(batch), batch[-1]))})
    return sum(sentence_words) / (time.perf_counter() - started)
