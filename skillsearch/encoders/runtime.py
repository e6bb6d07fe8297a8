"""Running an ONNX model on the CPU."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from skillsearch.arrays import Floats, Ints
from skillsearch.cores import cores

_workers = ThreadPoolExecutor(cores(), "onnx")


class OnnxModel:
    """Runs each batch on one core, several at once.

    Sentences make small matrix products. Splitting those over cores wastes time in waiting, and
    several times more when another program wants a core.
    """

    def __init__(self, path: Path) -> None:
        # Read on import. Without it, ONNX Runtime reports its use to its maker.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # It plans memory per input shape, and ours vary.
        self._session = onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"])
        # An export drops the inputs that its model does not read.
        self._inputs = [given.name for given in self._session.get_inputs()]
        self.width: int = self._session.get_outputs()[0].shape[-1]

    def run(self, batches: Sequence[dict[str, Ints]]) -> Iterator[Floats]:
        """The model's first output for each batch of inputs."""
        spread = _workers.map if len(batches) > 1 else map
        return spread(self._run, batches)

    def _run(self, inputs: dict[str, Ints]) -> Floats:
        output: Floats = self._session.run(None, {name: inputs[name] for name in self._inputs})[0]
        return output
