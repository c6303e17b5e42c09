"""Says in plain words which methods differ from the reference, and in which direction."""

from rdi_tf.study.battery import Layout
from rdi_tf.study.results import Results


def verdict(results: Results, layout: Layout) -> list[str]:
    """A sentence on each metric that the task judges by."""
    reference, sentences = results.reference, []
    main, titles = layout.judged[0], layout.wording.headlines
    accuracy = results.overall(main)["mean"]
    for metric in layout.judged:
        rows, (title, more_is_better) = results.overall(metric, reference), titles[metric]
        if rows.empty:
            continue
        merit, earlier = (
            -mean.abs() if more_is_better is None else mean if more_is_better else -mean
            for mean in (rows["mean"], rows["mean"] - rows["difference"])
        )
        best = str(merit.idxmax())
        sentence = f"{title}: the best mean is {best}'s, {rows['mean'][best]:.3f}"
        # A collapsed model has the least bias of all.
        beside = metric != main and best in accuracy
        sentence += f", at an {titles[main][0]} of {accuracy[best]:.3f}." if beside else "."
        if rows["p"].notna().any():
            real, better = rows["significant"], merit > earlier
            sides = [", ".join(rows.index[real & side]) or "none" for side in (better, ~better)]
            sentence += f" Significantly better than {reference}: {sides[0]}. Worse: {sides[1]}."
        sentences.append(sentence)
    return sentences
