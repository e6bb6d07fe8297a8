"""Model files from a folder or from Hugging Face."""

from collections.abc import Sequence
from pathlib import Path

from skillsearch.errors import SkillsearchError
from skillsearch.progress import log

DEFAULT_EXPORT = "Xenova/all-MiniLM-L6-v2"  # the default encoder as ONNX
# Everything but the other frameworks' copies of the weights.
TORCH_FILES = ("*.json", "*.txt", "*.model", "*.safetensors")


def model_folder(
    name: str, files: Sequence[str], needed: Sequence[str], revision: str = ""
) -> Path:
    """The folder with the model `name`, which is a path or a repository.

    `files` are the patterns to download. The network is used only if one of the patterns in
    `needed` is not cached. `revision` is what `revision_of` gave earlier.
    """
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import constants

    repository, _, commit = revision.partition("@")
    commit = commit if repository == name else ""
    cache = Path(constants.HF_HUB_CACHE, "models--" + name.replace("/", "--"))
    head = cache / "refs" / "main"
    cached = commit or (head.read_text().strip() if head.is_file() else "")
    folder = cache / "snapshots" / cached
    if cached and all(any(folder.glob(pattern)) for pattern in needed):
        return folder
    return _download(name, files, commit)


def revision_of(name: str, folder: Path) -> str:
    """`repository@commit`, or for a user's folder the time of its last change."""
    if folder == Path(name):
        return str(max((path.stat().st_mtime_ns for path in folder.iterdir()), default=0))
    return f"{name}@{folder.name}"


def _download(name: str, files: Sequence[str], commit: str) -> Path:
    from huggingface_hub import snapshot_download

    log.info("Downloading %s from Hugging Face", name)
    try:
        return Path(snapshot_download(name, revision=commit or None, allow_patterns=list(files)))
    except Exception as error:  # The hub's errors and its HTTP client's share no base class.
        cause = str(error).strip().splitlines()[0] if str(error).strip() else type(error).__name__
        raise SkillsearchError(
            f"Could not get the model {name} ({cause}). Check the name and the network, "
            "or copy it into the Hugging Face cache."
        ) from error
