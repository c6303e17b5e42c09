"""Records what a model says of its batches, so that fine-tuning can be held to it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from rdi_tf.errors import InputError
from rdi_tf.evaluation.intervals import logit
from rdi_tf.methods import base as parts
from rdi_tf.methods.base import ANCHORS, REPLAY, Method, needs
from rdi_tf.models.classifier import TextClassifier
from rdi_tf.models.logits import labels_of
from rdi_tf.models.low_rank import whole_model
from rdi_tf.models.scorer import RememberingScorer
from rdi_tf.models.tokenizers.layer import whole_words
from rdi_tf.training.recipes import Recipe

_RDI = Recipe.named("rdi")


class BaseLogits:
    """A model's `[n, labels]` logits as training sees them, remembered by text.

    Training has no dropout in its targets, and reads the first window of each text alone. A
    student's come from its `teacher`, which takes texts and the title of any `progress` bar.
    """

    def __init__(
        self,
        model: keras.Model,
        progress: bool = False,
        teacher: Callable[..., np.ndarray] | None = None,
    ) -> None:
        self.labels, self._model, self._progress = labels_of(model), model, progress
        self._logits = teacher or RememberingScorer(model).logits
        self.reads_first = hasattr(model, "read")  # It must read every text before it trains.

    @property
    def vocabulary(self) -> list[str]:
        """The whole words of the model's tokenizer, if it is one of ours."""
        whole = whole_model(self._model)
        return whole_words(whole.tokenizer) if isinstance(whole, TextClassifier) else []

    @property
    def width(self) -> int:
        """The width of the model's encoder, or 0 if it is not one of ours."""
        whole = whole_model(self._model)
        return whole.backbone.hidden_dim if isinstance(whole, TextClassifier) else 0

    def __call__(self, texts: Sequence[Any], title: str = "Reading") -> np.ndarray:
        """Scores whichever texts are new, with the model's present weights."""
        encoded: list[Any] = [
            t if isinstance(t, bytes) else t.encode(errors="replace") for t in texts
        ]
        model, truncates = self._model, getattr(self._model, "truncate", None)
        try:
            if truncates is not None:
                model.truncate = True
            return self._logits(encoded, progress=title if self._progress else None)
        finally:
            if truncates is not None:
                model.truncate = truncates


def anchored(
    batches: tf.data.Dataset,
    model: keras.Model | BaseLogits,
    steps: int,
    *,
    templates: bool = False,
    threshold: float | Sequence[float] | None = None,
    label_thresholds: Mapping[str, float] | None = None,
    recipe: Recipe = _RDI,
    bias: Callable[[list[str]], np.ndarray] | None = None,
    progress: bool = False,
) -> tf.data.Dataset:
    """Adds `model`'s present logits to the first `steps` of `batches`, and repeats those.

    `RDIModel.fit` calls this itself. Call it to anchor to another model. The logits are kept in
    memory. Labels after a model's main one are then held, whatever the method.

    Args:
        batches: The batches of `rdi_dataset`, `pair_dataset` or `comment_dataset`.
        model: A model from strings to one logit.
        steps: The number of distinct batches.
        templates: Whether to anchor the templates too, for `RDI(template_anchor=)`.
        threshold: The model's operating point, or several. They set the templates' bounds.
        label_thresholds: The operating points of its other labels. Default: the first `threshold`.
        recipe: Says how far from the thresholds those bounds lie.
        bias: Gives the part of each real row's logit that it should not be held to.
        progress: Whether to show a progress bar.

    Example:
        >>> base = rdi_tf.TextClassifier.from_preset(backbone)
        >>> batches = rdi_tf.anchored(rdi_tf.rdi_dataset(train), base, steps=2, threshold=0.5)
        >>> model = rdi_tf.RDIModel(base)
        >>> "anchor_loss" in model.fit(batches, steps_per_epoch=2, verbose=0).history
        True
    """
    if not isinstance(batches.element_spec[0], dict):
        batches = batches.map(lambda text, *rest: ({REPLAY: text}, *rest))
    x_spec, *rest_spec = batches.element_spec
    if REPLAY not in x_spec or x_spec[REPLAY].dtype != tf.string:
        raise InputError("`batches` must come from `rdi_dataset` or `comment_dataset`.")
    if steps < 1:
        raise InputError(f"`steps` is {steps}; at least 1 is needed.")
    if templates and parts.GROUPS not in x_spec:
        raise InputError("`templates=True` needs the batches of `rdi_dataset` or `pair_dataset`.")
    logits_of = model if isinstance(model, BaseLogits) else BaseLogits(model, progress)
    first = list(batches.repeat().take(steps).as_numpy_iterator())

    def texts_in(*names: str) -> list[bytes]:
        return [text for x, *_ in first for name in names if name in x for text in x[name].ravel()]

    bounded = threshold is not None and parts.GROUPS in x_spec
    holds_quotes = parts.GROUP_QUOTING in x_spec and not recipe.clears_quotes(logits_of.width)
    wanted = texts_in(REPLAY, parts.CONTRAST)
    if templates or logits_of.reads_first:
        wanted += texts_in(parts.GROUPS)
    if logits_of.reads_first:
        wanted += filter(None, texts_in(parts.SWAPPED))

    def marked(x: dict[str, Any]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Returns the written texts, which are abuse, and which need the base's scores."""
        abusive = x[parts.GROUP_LABELS] > 0
        read = abusive.copy()
        if np.asarray(threshold).size == 1:
            read[recipe.read_groups :] = False
        if holds_quotes:
            read |= ~abusive & (x[parts.GROUP_QUOTING][:, None, None] > 0)
        return x[parts.GROUPS], abusive, read

    if bounded:
        for texts, _, read in (marked(x) for x, *_ in first):
            wanted += texts[read].tolist()
    logits_of(wanted, "Reading batches")
    if threshold is not None:
        real = logits_of(texts_in(REPLAY))[:, 0]
        bounds = _Bounds(logits_of, real, np.ravel(threshold), label_thresholds or {}, recipe)

    def main(part: np.ndarray) -> np.ndarray:
        return logits_of(part.ravel().tolist())[:, 0].reshape(part.shape)

    def with_logits(x: dict[str, Any]) -> dict[str, Any]:
        real = logits_of(x[REPLAY])
        shift = bias([text.decode() for text in x[REPLAY]]) if bias else 0.0
        found = {parts.BASE_LOGITS: real[:, 0] - shift}
        if real.shape[1] > 1:
            found[parts.OTHER_BASE_LOGITS] = real[:, 1:]
        if parts.CONTRAST in x:
            found[parts.CONTRAST_BASE_LOGITS] = main(x[parts.CONTRAST])
        if templates:
            found[parts.GROUP_BASE_LOGITS] = main(x[parts.GROUPS])
        if bounded:
            found |= bounds(*marked(x))
        if holds_quotes:
            found[parts.GROUP_QUOTING] = np.zeros_like(x[parts.GROUP_QUOTING])
        return x | found

    scored = [(with_logits(x), *rest) for x, *rest in first]
    added = {
        name: tf.TensorSpec([None, *values.shape[1:]], tf.float32)
        for name, values in scored[0][0].items()
        if name not in x_spec
    }

    def again() -> Iterator[tuple[Any, ...]]:
        yield from scored

    signature = (x_spec | added, *rest_spec)
    endless = tf.data.Dataset.from_generator(again, output_signature=signature).repeat()
    return endless.with_options(batches.options())


class _Bounds:
    """Sets the logit that each written text must reach.

    Abuse must be flagged, and keep whatever it had at a higher threshold and on other labels.
    Harmless text must score as low as an ordinary comment. If it is `read`, it must only not rise
    to a flag, or beyond the flag that it had.
    """

    def __init__(
        self,
        logits_of: BaseLogits,
        real: np.ndarray,
        thresholds: np.ndarray,
        label_thresholds: Mapping[str, float],
        recipe: Recipe,
    ) -> None:
        self._logits_of, self._recipe, cuts = logits_of, recipe, logit(thresholds)
        least, most = recipe.above
        self._floors = cuts.min() + least, max(cuts.min() + most, cuts.max() + least)
        self._near = cuts.min() - recipe.near
        gaps = cuts.min() - real[real < cuts.min()]
        self._ceiling = cuts.min() - np.clip(
            np.median(gaps) if len(gaps) else np.inf, *recipe.below
        )
        own = [label_thresholds.get(name, thresholds[0]) for name in logits_of.labels[1:]]
        self._other_cuts = logit(np.array(own, float))

    def __call__(
        self, texts: np.ndarray, abusive: np.ndarray, read: np.ndarray
    ) -> dict[str, np.ndarray]:
        """Returns the parts of a batch that hold the bounds of its `[groups, 2, 2]` texts."""
        before = np.full((*texts.shape, 1 + len(self._other_cuts)), -np.inf)
        before[read] = self._logits_of(texts[read].tolist())
        floors = np.clip(before[..., 0], *self._floors)
        ceilings = np.where(read, np.maximum(before[..., 0], self._near), self._ceiling)
        found = {parts.GROUP_BOUNDS: np.where(abusive, floors, ceilings)}
        if len(cuts := self._other_cuts):
            others = np.minimum(before[..., 1:], cuts + self._recipe.above[0])
            near = abusive[..., None] & (others > cuts - self._recipe.near)
            found[parts.OTHER_GROUP_FLOORS] = np.where(near, others, np.nan)
        return found


def with_anchors(
    batches: tf.data.Dataset,
    model: keras.Model,
    method: Method,
    steps: int,
    *,
    threshold: float | Sequence[float] | None = None,
    logits: BaseLogits | None = None,
    **options: Any,
) -> tf.data.Dataset:
    """Applies `anchored` if the method or the model needs it, and the batches allow it.

    `logits` holds whatever `model` has already scored. Other `options` are those of `anchored`.
    """
    x = batches.element_spec[0] if isinstance(batches.element_spec, tuple) else None
    given: dict[str, Any] = x if isinstance(x, dict) else {REPLAY: x}
    if parts.BASE_LOGITS in given or getattr(given.get(REPLAY), "dtype", None) != tf.string:
        return batches
    wanted = needs(method) if parts.GROUPS in given else frozenset()
    labelled = 1 + (given[parts.OTHER_LABELS].shape[1] if parts.OTHER_LABELS in given else 0)
    if not (wanted & ANCHORS or len(labels_of(model)) > labelled or hasattr(model, "read")):
        return batches
    return anchored(
        batches,
        logits or model,
        steps,
        templates=parts.GROUP_BASE_LOGITS in wanted,
        threshold=threshold if parts.GROUP_BOUNDS in wanted else None,
        **options,
    )
