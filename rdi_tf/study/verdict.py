"""Says in plain words which methods differ from the reference, and in which direction."""

from rdi_tf.evaluation.verdict import HEADLINES
from rdi_tf.study.results import Results

_JUDGED = ("auc", "mean_subgroup_auc", "swap_gap")


def verdict(results: Results) -> list[str]:
    """A sentence on each of accuracy, sliced accuracy and robustness."""
    reference, sentences = results.reference, []
    auc = results.overall("auc")["mean"]
    for metric in _JUDGED:
        rows, (title, more_is_better) = results.overall(metric, reference), HEADLINES[metric]
        if rows.empty:
            continue
        best = str(rows["mean"].idxmax() if more_is_better else rows["mean"].idxmin())
        sentence = f"{title}: the best mean is {best}'s, {rows['mean'][best]:.3f}"
        # A collapsed model has the best swap gap of all.
        sentence += f", at an AUC of {auc[best]:.3f}." if metric != "auc" and best in auc else "."
        if rows["p"].notna().any():
            real = rows[rows["significant"]]
            better = (real["difference"] > 0) == more_is_better
            sides = [", ".join(real.index[side]) or "none" for side in (better, ~better)]
            sentence += f" Significantly better than {reference}: {sides[0]}. Worse: {sides[1]}."
        sentences.append(sentence)
    return sentences
