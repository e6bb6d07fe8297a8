"""The GGUF file that `owner/repository[:quantisation]` stands for."""

import re
from collections.abc import Iterable
from pathlib import Path

from skillsearch.errors import SkillsearchError
from skillsearch.progress import log

_SUFFIX = re.compile(r"(?:-\d+-of-(\d+))?\.gguf$", re.IGNORECASE)  # a large model comes in shards


def gguf_file(reference: str) -> Path:
    """Uses the network only if the file is not in the Hugging Face cache."""
    repository, _, tag = reference.partition(":")
    return _cached(repository, tag) or _download(repository, tag)


def _cached(repository: str, tag: str) -> Path | None:
    from huggingface_hub import constants

    cache = Path(constants.HF_HUB_CACHE, "models--" + repository.replace("/", "--"))
    head = cache / "refs" / "main"
    if not head.is_file():
        return None
    folder = cache / "snapshots" / head.read_text().strip()
    models = _models((path.relative_to(folder).as_posix() for path in folder.rglob("*")), tag)
    return folder / next(iter(models.values()))[0] if len(models) == 1 else None


def _download(repository: str, tag: str) -> Path:
    from huggingface_hub import errors, hf_hub_download, list_repo_files

    try:
        shards = _choose(repository, list_repo_files(repository), tag)
        log.info("Downloading %s from Hugging Face", repository)
        paths = [hf_hub_download(repository, shard) for shard in shards]
    except SkillsearchError:
        raise
    except errors.GatedRepoError as error:
        raise SkillsearchError(
            f"{repository} is gated. Accept its terms at https://huggingface.co/{repository} "
            "and set HF_TOKEN, or choose another model with `define --model`."
        ) from error
    except errors.RepositoryNotFoundError as error:
        raise SkillsearchError(
            f"Hugging Face has no model {repository}. Check the name; if it is private, "
            "set HF_TOKEN."
        ) from error
    except Exception as error:  # The hub's errors and its HTTP client's share no base class.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise SkillsearchError(
            f"Could not download {repository} ({cause}). Check the network, "
            "or give `define --model` a GGUF file or a server."
        ) from error
    return Path(paths[0])


def _choose(repository: str, files: list[str], tag: str) -> list[str]:
    models = _models(files, tag)
    if len(models) == 1:
        return next(iter(models.values()))
    if offered := list(_models(files, "")):
        raise SkillsearchError(
            f"Choose one file of {repository} by the end of its name, as in "
            f"{repository}:{offered[0].rpartition('-')[2]}. It has: {', '.join(offered)}."
        )
    raise SkillsearchError(f"{repository} has no GGUF file. Name a repository that has one.")


def _models(files: Iterable[str], tag: str) -> dict[str, list[str]]:
    """The shards of each complete language model whose name ends with `tag`."""
    wanted = re.compile(rf"(^|[-./]){re.escape(_SUFFIX.sub('', tag))}$" if tag else "", re.I)
    shards: dict[str, list[str]] = {}
    complete = {}
    for file in sorted(files):
        suffix = _SUFFIX.search(file)
        # An "mmproj" file is a model's image encoder.
        if suffix and "mmproj" not in file and wanted.search(name := file[: suffix.start()]):
            shards.setdefault(name, []).append(file)
            if len(shards[name]) == int(suffix[1] or 1):
                complete[name] = shards[name]
    return complete
