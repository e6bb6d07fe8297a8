"""Vectors kept on disk by their text, so that a build embeds only what is new."""

import hashlib
import sqlite3
from collections.abc import Sequence
from contextlib import closing

import numpy as np

from skillsearch.arrays import Floats
from skillsearch.encoders.base import Encoder, embed
from skillsearch.errors import SkillsearchError
from skillsearch.paths import home
from skillsearch.progress import progress

_TEXTS_PER_COMMIT = 1024  # The most that a killed build has to embed again.


def embed_cached(encoder: Encoder, texts: Sequence[str], step: str) -> Floats:
    """Like `embed`. Vectors pass through half precision, so new and cached ones are equal."""
    path = home() / "cache" / f"vectors-{_digest(encoder.name + encoder.revision).hex()}.db"
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=600)) as cache:
            cache.execute("PRAGMA synchronous = NORMAL")
            cache.execute("CREATE TABLE IF NOT EXISTS vectors (text BLOB PRIMARY KEY, vector BLOB)")
            found = _look_up(cache, encoder, texts, step)
    except sqlite3.Error as error:
        raise SkillsearchError(
            f"Could not use the vector cache {path}: {error}. Free some space, or delete it."
        ) from error
    vectors = np.frombuffer(b"".join(found[text] for text in texts), np.float16)
    return vectors.reshape(len(texts), encoder.dimensions).astype(np.float32)


def _look_up(
    cache: sqlite3.Connection, encoder: Encoder, texts: Sequence[str], step: str
) -> dict[str, bytes]:
    found, missing = {}, []
    for text in dict.fromkeys(texts):
        query = "SELECT vector FROM vectors WHERE text = ?"
        if row := cache.execute(query, (_digest(text),)).fetchone():
            found[text] = row[0]
        else:
            missing.append(text)
    missing.sort(key=len, reverse=True)  # Texts of one length fill the encoder's batches.
    with progress(step, len(missing)) as advance:
        for start in range(0, len(missing), _TEXTS_PER_COMMIT):
            chunk = missing[start : start + _TEXTS_PER_COMMIT]
            vectors = [vector.tobytes() for vector in embed(encoder, chunk).astype(np.float16)]
            found.update(zip(chunk, vectors, strict=True))
            with cache:
                rows = zip(map(_digest, chunk), vectors, strict=True)
                cache.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
            advance(len(chunk))
    return found


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=12).digest()
