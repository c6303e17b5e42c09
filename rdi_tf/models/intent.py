"""The classifier that supplies the secondary attribute of real comments."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np

from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data.comments import INTENTS, as_rows
from rdi_tf.data.examples import UNCLEAR
from rdi_tf.errors import InputError
from rdi_tf.models.classifier import TextClassifier
from rdi_tf.models.scorer import Scorer


@keras.saving.register_keras_serializable(package="rdi_tf")
class IntentClassifier(TextClassifier):
    """A `TextClassifier` whose logit is for the second of two `intents`.

    Args:
        *args: As for `TextClassifier`.
        intents: Their names.
        sure: A comment's intent is `unclear` unless one of the two has this probability.
        **kwargs: As for `TextClassifier`.

    Example:
        >>> model = rdi_tf.train_intent_classifier(backbone, steps=2)
        >>> set(model.intent_of(validation)) <= set(model.intents)
        True
    """

    def __init__(
        self, *args: Any, intents: Sequence[str] = INTENTS, sure: float = 0.5, **kwargs: Any
    ) -> None:
        if not 0.5 <= sure < 1:
            raise InputError(f"`sure` is {sure}; it must be at least 0.5 and below 1.")
        super().__init__(*args, **kwargs)
        self.intents, self.sure = tuple(intents), sure

    def intent_of(self, comments: Any, *, progress: bool = False) -> np.ndarray:
        """Returns each comment's intent: its own where the data gives one, and else a guess."""
        comments = as_rows(comments, self.intents)
        intent: np.ndarray = comments.intent.copy()
        unknown = intent == ""
        label = "Predicting intent" if progress else None
        scores = Scorer(self)(comments.text[unknown], progress=label)
        doubted = np.maximum(scores, 1 - scores) < self.sure
        intent[unknown] = np.where(doubted, UNCLEAR, self._names(scores))
        return intent

    def reserved_accuracy(self, templates: Templates, *, groups: int = 250, seed: int = 0) -> float:
        """Returns the accuracy on frames that training never sees. Real comments are harder."""
        rows = templates.sample(groups, reserved=True, seed=seed)
        return float(np.mean(self._names(Scorer(self)(rows["text"])) == rows["intent"]))

    def _names(self, scores: np.ndarray) -> np.ndarray:
        return np.where(scores > 0.5, self.intents[1], self.intents[0]).astype(object)

    def get_config(self) -> dict[str, Any]:
        """Adds the intents' names, and `sure` if it is not the default."""
        doubt = {"sure": self.sure} if self.sure > 0.5 else {}
        return {**super().get_config(), "intents": list(self.intents), **doubt}
