"""The CPU back end: the int8 export in ONNX Runtime. Neither torch nor transformers is imported."""

import threading
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from safetensors import safe_open

from arie.runtime.config import WEIGHTS_FILE
from arie.runtime.windows import Floats, Integers, Window


class OnnxBackend:
    """One window a call and one thread a call, so no result depends on its neighbours."""

    batch_subwords = 600

    def __init__(self, folder: Path, threads: int) -> None:
        self.folder = folder
        self.threads = threads
        self._sessions: dict[str, onnxruntime.InferenceSession] = {}
        self._opening = threading.Lock()

    def _run(self, graph: str, **inputs: Floats | Integers) -> Floats:
        with self._opening:
            if graph not in self._sessions:
                options = onnxruntime.SessionOptions()
                options.intra_op_num_threads = 1
                options.enable_mem_pattern = False  # it would keep a plan for every input shape
                options.log_severity_level = 3
                self._sessions[graph] = onnxruntime.InferenceSession(
                    self.folder / f"{graph}.onnx", options, providers=["CPUExecutionProvider"]
                )
        feed = {name: array[None] for name, array in inputs.items()}
        return self._sessions[graph].run(None, feed)[0][0]

    def transitions(self, head: str) -> Floats:
        with safe_open(self.folder / WEIGHTS_FILE, "numpy") as weights:
            return weights.get_tensor(f"heads.{head}.tags.transitions")

    def encode(self, head: str, windows: Sequence[Window]) -> tuple[list[Floats], list[Floats]]:
        vectors = [self._run("encoder", subwords=w.subwords, features=w.features) for w in windows]
        return vectors, [self._run(f"{head}.tags", vectors=tokens) for tokens in vectors]

    def classify_nodes(self, head: str, vectors: list[Floats], spans: Sequence[Integers]) -> list[Floats]:
        return [
            self._run(f"{head}.nodes", vectors=tokens, spans=nodes) if len(nodes) else _NOTHING
            for tokens, nodes in zip(vectors, spans, strict=True)
        ]

    def classify_edges(
        self, head: str, vectors: list[Floats], spans: Sequence[Integers], labels: Sequence[Integers]
    ) -> list[Floats]:
        return [
            self._run(f"{head}.edges", vectors=tokens, spans=nodes, labels=ids) if len(ids) > 1 else _NOTHING
            for tokens, nodes, ids in zip(vectors, spans, labels, strict=True)
        ]


_NOTHING = np.empty(0, np.float32)
