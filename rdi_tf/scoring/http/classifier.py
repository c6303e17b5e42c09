"""Scores text over HTTP: with any API that a file describes, or with TF Serving's own."""

import concurrent.futures
import datetime
import functools
import itertools
import json
import math
import os
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import tqdm

from rdi_tf.defaults import BATCH_SIZE, TIMEOUT
from rdi_tf.errors import InputError
from rdi_tf.scoring.cache import score_cache
from rdi_tf.scoring.http.client import Client, say
from rdi_tf.scoring.http.endpoint import Endpoint, read_description
from rdi_tf.scoring.scorer import BatchScorer, FunctionScorer, checked_texts
from rdi_tf.storage import files
from rdi_tf.storage.resuming import Attempt, resumable


class HTTPClassifier(BatchScorer):
    """A classifier behind an HTTP API. Call it on a list of strings, or pass it to `measure`.

    Before its first request it prints, to standard error, how many it will make. Scores are cached
    on disk as they arrive.

    Args:
        description: The path of a YAML file, as in docs/http.md.
        timeout: Seconds to wait for the server on each try.

    Attributes:
        labels: The names of the scores that the description reads, the main one first.
        threshold: The description's, if it has one. A chat model's words are cut at 0.5.
        refused: The texts to which a chat model gave no verdict.
        identity: A digest of all in the description that decides a score.

    Example:
        >>> import pathlib
        >>> _ = pathlib.Path("api.yaml").write_text('''
        ... format_version: 1
        ... url: http://localhost:8000/moderate
        ... request: '{"input": "{{text}}"}'
        ... score: {toxic: scores.toxic, threat: scores.threat}
        ... ''')
        >>> rdi_tf.HTTPClassifier("api.yaml").labels
        ('toxic', 'threat')
    """

    metered = True

    def __init__(self, description: str | os.PathLike[str], *, timeout: float = TIMEOUT) -> None:
        self._name = os.fspath(description)
        self._described = read_description(self._name)
        self._endpoint = Endpoint(self._described, self._name, timeout)
        self.labels, self.threshold = tuple(self._described.score), self._described.threshold
        self.identity = self._endpoint.identity
        if chat := self._described.chat:
            self.labels, self.refused = ("score",), set()
            if self.threshold is None and chat.field is None:
                self.threshold = 0.5

    def label_scores(
        self, texts: Iterable[str], batch_size: int = BATCH_SIZE, progress: str | None = None
    ) -> np.ndarray:
        """Returns `[n, labels]` probabilities. The size of a batch is the description's."""
        sent = self._as_sent(texts := checked_texts(texts))
        known = self._blanks(sent)
        wanted = [text for text in dict.fromkeys(sent) if text not in known]
        path = files.cache("scores") / f"{self.identity}.sqlite"
        earlier = path.with_stem(self._endpoint.request_identity)
        with resumable(), score_cache(path if self._described.cache else None) as cache:
            # With no `model_version`, the model behind an address may have changed. Scores are then
            # reused only by the job that paid for them, or if no call is allowed at all.
            attempt = Attempt(earlier, sorted(wanted))
            lasting = self._described.model_version or self._described.max_calls == 0
            since = 0.0 if lasting else attempt.since

            def pay(batch: list[str]) -> None:
                try:
                    cache.write(batch, self._endpoint(batch))
                except InputError as error:
                    row = f"row {sent.index(batch[0]) + 1:,} of the {len(sent):,} to score"
                    raise InputError(f"{error} (The call began at {row}.)") from None
                attempt.go_on()

            def ask(new: list[str]) -> None:
                batches = self._announced_batches(new, attempt)
                if self._described.cache and not lasting:
                    attempt.begin()
                self._ask(batches, pay, progress)

            cached, oldest = cache.read(wanted, since)
            if self._described.cache and earlier.is_file():
                with score_cache(earlier) as old:
                    found, stored = old.read(set(wanted) - cached.keys(), since)
                if found and self._may_reuse(found, ask):
                    cached, oldest = cached | found, min(oldest, stored)
                    if self._described.max_calls:  # They were checked, so they are kept.
                        cache.write(list(found), np.array(list(found.values())), stored)
                elif found:
                    cached |= cache.read(found, since)[0]
            if cached:
                say(
                    f"{self._name}: {_counted(len(cached), 'score')} from the cache, the oldest of "
                    f"{datetime.date.fromtimestamp(oldest)}."
                )
            if reader := self._endpoint.chat:
                reader.answered += sum(not math.isnan(score) for (score,) in cached.values())
            if new := [text for text in wanted if text not in cached]:
                ask(new)
            known |= cached | cache.read(new, 0.0)[0]
        scores = np.array([known[text] for text in sent]).reshape(len(sent), len(self.labels))
        if (chat := self._described.chat) and (refused := np.isnan(scores[:, 0])).any():
            self.refused = (self.refused or set()) | set(itertools.compress(texts, refused))
            scores[refused] = chat.refusal_score
            count = _counted(int(refused.sum()), "refusal")
            say(f"{self._name}: {count} given {chat.refusal_score:g}, by refusal_score.")
        return scores

    def announce(self, texts: int, rounds: int) -> None:
        """Says the most calls that a job can make, and refuses one that `max_calls` might stop."""
        most = self._described.max_calls
        calls = min(texts, texts // self._described.batch_size + rounds)
        plan = f"{self._name}: this job makes at most {calls:,} calls, for at most {texts:,} texts"
        if calls > most:
            raise InputError(
                f"{plan}. None was made, since max_calls is {most:,}. Raise it, or use fewer "
                "comments or steps."
            )
        say(f"{plan}.")

    def _may_reuse(self, found: Iterable[str], ask: Callable[[list[str]], None]) -> bool:
        """Whether release 0.2, which read no labels, read these texts' replies as they are now."""
        if not self._endpoint.plain:
            return False
        if self._described.max_calls:
            ask([min(found, key=len)])
        else:
            say(
                f"{self._name}: release 0.2 cached these scores, and turned some around if replies "
                "give a label beside the score. To have that checked by one call, raise max_calls."
            )
        return self._endpoint.plain

    def _as_sent(self, texts: Iterable[str]) -> list[str]:
        sent, most, cut = list(texts), self._described.max_bytes, 0
        for position, text in enumerate(sent):
            if most and len(encoded := text.encode(errors="replace")) > most:
                sent[position], cut = encoded[:most].decode(errors="ignore"), cut + 1
        if cut:
            say(f"{self._name}: {_counted(cut, 'text')} cut to {most:,} bytes, by max_bytes.")
        return sent

    def _blanks(self, texts: list[str]) -> dict[str, list[float]]:
        score, blanks = self._described.blank_score, [text for text in texts if not text.strip()]
        if score is None or not blanks:
            return {}
        say(f"{self._name}: {_counted(len(blanks), 'blank text')} given {score:g}, by blank_score.")
        return {text: [score] * len(self.labels) for text in blanks}

    def _announced_batches(self, texts: list[str], attempt: Attempt) -> list[list[str]]:
        size, most = self._described.batch_size, self._described.max_calls
        batches = [texts[start : start + size] for start in range(0, len(texts), size)]
        plan = f"{_counted(len(batches), 'call')} to make, for {_counted(len(texts), 'text')}"
        if rate := self._described.calls_per_second:
            shortest = datetime.timedelta(seconds=round((len(batches) - 1) / rate))
            plan += f". At {rate:g} a second that takes at least {shortest}"
        if (made := attempt.count(0)) + len(batches) > most:
            spent = f", and this job has made {made:,}" * bool(made)
            raise InputError(
                f"{self._name}: {plan}. None was made, since max_calls is {most:,}{spent}."
            )
        attempt.count(len(batches))
        say(f"{self._name}: {plan}.")
        return batches

    def _ask(
        self, batches: list[list[str]], pay: Callable[[list[str]], None], progress: str | None
    ) -> None:
        waiting, stopped = iter(batches), self._endpoint.client.stopped
        threads = self._described.concurrency

        def work() -> None:
            for batch in waiting:
                pay(batch)
                bar.update(len(batch))

        stopped.clear()
        with (
            tqdm.tqdm(total=sum(map(len, batches)), desc=progress, disable=not progress) as bar,
            concurrent.futures.ThreadPoolExecutor(threads) as pool,
        ):
            try:
                for done in concurrent.futures.as_completed(
                    [pool.submit(work) for _ in range(threads)]
                ):
                    done.result()
            except ConnectionError as error:
                kept = " The scores so far are cached: run the same command to go on."
                raise ConnectionError(f"{error}{kept if self._described.cache else ''}") from None
            finally:
                stopped.set()  # Calls under way are paid for, so they still finish and are stored.


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


_ADDRESS = re.compile(
    r"(?P<model>https?://[^/@\s]+(/[^?#\s]*)?/v1/models/(?P<name>[^/:?#\s]+"
    r"(/versions/\d+|/labels/[^/:?#\s]+)?))(:predict)?/?"
)


class ServedModel(FunctionScorer):
    """Sends texts as `instances` to the default signature, and reads its `predictions`.

    `address` is `http://HOST:PORT/v1/models/NAME`, then optionally `/versions/N` or `/labels/L`.
    """

    def __init__(self, address: str, batch_size: int, timeout: float) -> None:
        super().__init__(self._predict, address, batch_size)
        parts = _ADDRESS.fullmatch(address)
        if parts is None:
            raise InputError(
                "a TF Serving address is http://HOST:PORT/v1/models/NAME, then optionally "
                "/versions/N or /labels/L, with no user name or query. For any other server, give "
                "a YAML file that describes it: see docs/http.md."
            )
        self.model_name, self._model = parts["name"], parts["model"]
        self._client = Client(f"{self._model}:predict", timeout)
        self._passed, self._flagged = 0.0, 1.0

    @functools.cached_property
    def version(self) -> int | None:
        """The newest version at the first request, unless the address or a proxy hides it.

        Every request goes to it, so that a release during the job cannot mix two models' scores.
        """
        if "/" in self.model_name:
            return None
        try:
            states = json.loads(self._client.request("GET", self._model))["model_version_status"]
            return max(int(one["version"]) for one in states if one["state"] == "AVAILABLE")
        except (ValueError, LookupError, TypeError, ConnectionError):
            return None

    @functools.cached_property
    def _first_reply(self) -> dict[str, Any]:
        predictions = self._predict(["A short comment."])
        self._read(predictions, 1)
        row = predictions[0] if isinstance(predictions, list) else None
        return row if isinstance(row, dict) and "score" in row else {}

    @property
    def decides(self) -> bool:  # type: ignore[override]
        """Whether it gives `toxic` beside `score`, as our exports do. This makes one request."""
        return isinstance(self._first_reply.get("toxic"), bool)

    @property
    def threshold(self) -> float:
        """A threshold that gives every decision that the server has given so far."""
        if self._passed >= self._flagged and self._flagged < 1:
            raise InputError(f"{self._name}: its decisions follow no threshold. Pass --threshold.")
        return (self._passed + self._flagged) / 2

    @functools.cached_property
    def labels(self) -> Sequence[str]:  # type: ignore[override]
        """The labels of an export with a `score_LABEL` for each. This makes one request."""
        row = self._first_reply
        outputs = sorted(name for name in row if name.startswith("score_"))
        outputs.sort(key=lambda name: row[name] != row["score"])
        if len(outputs) < 2 or row[outputs[0]] != row["score"]:
            return ()
        return tuple(name.removeprefix("score_") for name in outputs)

    def __call__(
        self, texts: Iterable[str], batch_size: int = BATCH_SIZE, progress: str | None = None
    ) -> np.ndarray:
        """Returns the main label's probabilities, without the request that finds the `labels`."""
        return self._scores(texts, progress, ())[:, 0]

    def _predict(self, texts: list[str]) -> Any:
        """Makes one request. A refusal is an `InputError`, and a failure a `ConnectionError`."""
        url = f"{self._model}{f'/versions/{self.version}' * (self.version is not None)}:predict"
        body = self._client.request("POST", url, texts, json={"instances": texts})
        try:
            rows = json.loads(body)["predictions"]
            for row in (row for row in rows if isinstance(row, dict) and "score" in row):
                if row.get("toxic") is True:
                    self._flagged = min(self._flagged, row["score"])
                elif row.get("toxic") is False:
                    self._passed = max(self._passed, row["score"])
            return rows
        except (TypeError, KeyError, ValueError):
            reply = self._client.quote(body, texts)
            raise InputError(f"{url}: no predictions in {reply}") from None
