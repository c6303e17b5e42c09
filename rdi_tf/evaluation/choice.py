"""The guard's choice, as plain data."""

import dataclasses

import numpy as np
import pandas as pd


@dataclasses.dataclass(frozen=True)
class Choice:
    """What `guard` chose.

    Attributes:
        budget: The AUC that a candidate may lose.
        curve: A row for the base, at `strength` 0, and one for each candidate: its `step`,
            its figures, whether it `passes`, its `fault` if not, and whether it is `chosen`.
        dial: The strength that the user kept in place of the guard's, if any.
        scores: The kept model's `[n, labels]` probabilities, if the guard scored every comment.

    Example:
        >>> model = rdi_tf.TextClassifier.from_preset(backbone)
        >>> choice = rdi_tf.guard(model, model.get_weights(), validation, strengths=[1.0])
        >>> choice.met  # It was not trained, so it is no more robust than before.
        False
    """

    budget: float
    curve: pd.DataFrame = dataclasses.field(repr=False)
    dial: float | None = None
    scores: np.ndarray | None = dataclasses.field(default=None, repr=False, compare=False)

    @property
    def met(self) -> bool:
        """Whether any candidate passed. If none did, and no dial is set, the model is the base."""
        return self.dial is not None or bool(self.curve["passes"].any())

    @property
    def summary(self) -> str:
        """The choice in words, with a note on any test that could not be made."""
        return f"{self._outcome()} {self._caveat()}".strip()

    def _outcome(self) -> str:
        base, rest = self.curve.iloc[0], self.curve.iloc[1:]
        if self.dial is not None:
            return f"The dial was set to {self.dial:.0%} of the training. {self._price(self.dial)}"
        if self.met:
            chosen = rest[rest["chosen"]].iloc[0]
            kept = f"{chosen['strength']:.0%} of the training at step {chosen['step']}"
            return (
                f"The guard kept {kept}. Validation AUC goes from {base['auc']:.4f} to "
                f"{chosen['auc']:.4f}, and the budget is {self.budget:g}.{self._stronger(chosen)}"
            )
        cause = f"the best changes validation AUC by {rest['auc'].max() - base['auc']:+.4f}"
        if len(within := rest[rest["auc"] >= base["auc"] - self.budget]):
            weakest = within.iloc[-1]
            fault = weakest["fault"]
            cause = f"those within it fail another test. At {weakest['strength']:.0%}, {fault}"
        return (
            f"No fix met the accuracy budget of {self.budget:g}: {cause}. The result is the base "
            "model, unchanged."
        )

    def _stronger(self, chosen: pd.Series) -> str:
        """Says why the next stronger candidate was not chosen."""
        stronger = self.curve[self.curve["strength"] > chosen["strength"]]
        if stronger.empty:
            return ""
        return f" At {stronger['strength'].iloc[-1]:.0%}, {stronger['fault'].iloc[-1]}."

    def _price(self, strength: float) -> str:
        tried = self.curve[self.curve["strength"] == strength]
        if tried.empty:
            return "The guard did not try that point, so run the gate."
        if tried["passes"].iloc[0]:
            return "That point passes the guard."
        return f"The guard refuses that point: on validation data, {tried['fault'].iloc[0]}."

    def _caveat(self) -> str:
        has_swaps, has_frames = self.curve[["swap_gap", "template_auc"]].iloc[0].notna()
        no_frames = "the templates have no validation frames that give both labels"
        no_swaps = "no harmless validation comment names an identity that can be swapped"
        if has_frames and has_swaps:
            return ""
        if has_swaps:
            return f"Robustness was judged on swaps alone: {no_frames}."
        if has_frames:
            return f"Robustness was judged on validation frames alone: {no_swaps}."
        return f"Robustness was not judged: {no_swaps}, and {no_frames}."
