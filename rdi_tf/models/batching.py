"""Feeds texts to any classifier. Importing this loads no framework."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import tqdm

# Memory grows with a batch's tokens, so very long comments go a few at a time.
_MOST_CHARACTERS = 100_000


def score_in_batches(
    score: Callable[[list[str]], np.ndarray], texts: Sequence[str], size: int, progress: str | None
) -> np.ndarray:
    """Scores each distinct text once, beside others of its length. Returns them in order.

    `progress` labels a progress bar; None shows none.
    """
    distinct = sorted(dict.fromkeys(texts), key=len)
    scores: dict[str, float] = {}
    with tqdm.tqdm(total=len(distinct), desc=progress, disable=not progress) as bar:
        for batch in _batches(distinct, size):
            scores.update(zip(batch, score(batch), strict=True))
            bar.update(len(batch))
    return np.array([scores[text] for text in texts], np.float64)


def _batches(shortest_first: list[str], size: int) -> Iterator[list[str]]:
    batch: list[str] = []
    for text in shortest_first:
        if batch and (len(batch) == size or (len(batch) + 1) * len(text) > _MOST_CHARACTERS):
            yield batch
            batch = []
        batch.append(text)
    if batch:
        yield batch
