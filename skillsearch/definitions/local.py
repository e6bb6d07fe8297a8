"""A GGUF model in this process, through llama-cpp-python."""

from pathlib import Path
from typing import Any, cast

import msgspec

from skillsearch.definitions.chat import Completion, Request
from skillsearch.definitions.hub import gguf_file
from skillsearch.errors import SkillsearchError, needs_extra

_CONTEXT_TOKENS = 2_048  # the default of 512 is too few for a recipe's longer prompts


class LocalModel:
    concurrency = 1  # llama-cpp-python is not thread-safe

    def __init__(self, source: Path | str, device: str) -> None:
        """`source` is a file, or as a string a hub reference."""
        if isinstance(source, Path) and not source.is_file():
            raise SkillsearchError(
                f"There is no model file {source}. "
                "Give its path with: skillsearch define NAME --model PATH"
            )
        # Before the download, so that nobody waits for gigabytes that they cannot run.
        with needs_extra("llm", "Writing definitions without a server"):
            import llama_cpp

        if device == "cuda" and not llama_cpp.llama_supports_gpu_offload():
            raise SkillsearchError(
                "llama-cpp-python has no GPU to use. Use --device cpu, or install it again "
                "with CMAKE_ARGS=-DGGML_CUDA=on."
            )
        self._path = source if isinstance(source, Path) else gguf_file(source)
        try:
            # No `chat_format`: the file's own template keeps the system prompt, "gemma" drops it.
            self._llama = llama_cpp.Llama(
                str(self._path),
                n_ctx=_CONTEXT_TOKENS,
                n_gpu_layers=0 if device == "cpu" else -1,
                verbose=False,
            )
        except ValueError as error:
            raise SkillsearchError(
                f"llama.cpp cannot load {self._path}. Check that it is a whole GGUF file, that it "
                "fits in memory, and that llama-cpp-python is no older than the model."
            ) from error

    def complete(self, request: Request) -> Completion:
        try:
            completion = self._llama.create_chat_completion(**cast(Any, request))
        except (ValueError, RuntimeError) as error:
            raise SkillsearchError(
                f"{self._path.name} cannot answer the prompt ({error}). "
                "Change the prompt, or use another model."
            ) from error
        return msgspec.convert(completion, Completion)

    def close(self) -> None:
        self._llama.close()
