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

    def _run(self, graph: str, **inputs: Floats | Integers) -> list[Floats]:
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
        return [output[0] for output in self._sessions[graph].run(None, feed)]

    def weight(self, name: str) -> Floats:
        with safe_open(self.folder / WEIGHTS_FILE, "numpy") as weights:
            return weights.get_tensor(name)

    def encode(self, windows: Sequence[Window]) -> list[Sequence[Floats]]:
        stages = [self._run("encoder", subwords=w.subwords, features=w.features) for w in windows]
        return list(zip(*stages, strict=True))

    def run(self, graph: str, **inputs: Sequence[Floats | Integers]) -> list[Floats]:
        return [
            self._run(graph, **dict(zip(inputs, arrays, strict=True)))[0]
            if all(map(len, arrays))
            else _NOTHING
            for arrays in zip(*inputs.values(), strict=True)
        ]


_NOTHING = np.empty(0, np.float32)
