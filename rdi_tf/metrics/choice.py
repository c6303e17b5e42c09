"""The guard's choice, as plain data."""

import dataclasses

import pandas as pd


@dataclasses.dataclass(frozen=True)
class Choice:
    """What `guard` chose.

    Attributes:
        budget: The AUC that a candidate may lose.
        curve: A row for the base, at `strength` 0, and one for each candidate: `step`, the
            share of `tying`, `auc`, `mean_subgroup_auc`, `swap_gap` and `template_auc`, whether it
            `passes`, and which one is `chosen`. `frames` names those that `template_auc` is of,
            which are the validation frames.

    Example:
        >>> model = rdi_tf.TextClassifier.from_preset(backbone)
        >>> choice = rdi_tf.guard(model, model.get_weights(), validation, strengths=[1.0])
        >>> choice.met  # It was not trained, so it is no more robust than before.
        False
    """

    budget: float
    curve: pd.DataFrame = dataclasses.field(repr=False)

    @property
    def met(self) -> bool:
        """Whether any candidate passed. If none did, the model is the base again."""
        return bool(self.curve["passes"].any())

    @property
    def summary(self) -> str:
        """The choice, and any test that it could not rest on."""
        return f"{self._outcome()} {self._caveat()}".strip()

    @property
    def frames(self) -> str:
        """Which frames were used. A stored curve that does not say was made on the test frames."""
        return str(self.curve["frames"].iloc[0]) if "frames" in self.curve else "test"

    def _outcome(self) -> str:
        base, rest = self.curve.iloc[0], self.curve.iloc[1:]
        if self.met:
            chosen = rest[rest["chosen"]].iloc[0]
            kept = f"{chosen['strength']:.0%} of the training at step {chosen['step']}"
            if chosen["tying"]:
                kept += f", and {chosen['tying']:.0%} of the tying"
            return (
                f"The guard kept {kept}. Validation AUC goes from {base['auc']:.4f} to "
                f"{chosen['auc']:.4f}, and the budget is {self.budget:g}."
            )
        cause = f"the best changes validation AUC by {rest['auc'].max() - base['auc']:+.4f}"
        if (rest["auc"] >= base["auc"] - self.budget).any():
            cause = "those within it are no more robust than the base"
        return (
            f"No fix met the accuracy budget of {self.budget:g}: {cause}. The result is the base "
            "model, unchanged."
        )

    def _caveat(self) -> str:
        has_swaps, has_frames = self.curve[["swap_gap", "template_auc"]].iloc[0].notna()
        no_frames = "the templates have no validation frames that give both labels"
        no_swaps = "no harmless validation comment names an identity that can be swapped"
        if has_frames and self.frames == "test":
            return "An earlier release chose this on the test frames, so those are not unseen."
        if has_frames and has_swaps:
            return ""
        if has_swaps:
            return f"Robustness was judged on swaps alone: {no_frames}."
        if has_frames:
            return f"Robustness was judged on validation frames alone: {no_swaps}."
        return f"Robustness was not judged: {no_swaps}, and {no_frames}."
