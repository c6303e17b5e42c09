"""Says first, and in everyday words, who is wronged and how often."""

import dataclasses
from collections.abc import Mapping, Sequence

import pandas as pd

from rdi_tf.defaults import MIN_ROWS
from rdi_tf.evaluation.catalog import FALSE_FLAGS, FLAGS, MISSES
from rdi_tf.evaluation.harms import TRAFFIC, Difference, Share
from rdi_tf.evaluation.report.changes import Changes, Evidence, also
from rdi_tf.evaluation.report.words import Words, about, listed, out_of, scale_of
from rdi_tf.evaluation.robustness import SENTENCES
from rdi_tf.evaluation.slices import ALL

_TOLD = 3
_TELLING_TERM, _TELLING_FLIPS, _TELLING_GAP = 0.05, 0.02, 0.25
_UNEQUAL_RECALL = 0.01


@dataclasses.dataclass(frozen=True)
class Lead:
    """The top of a report.

    Attributes:
        headline: One sentence.
        tone: `bad`, `mixed`, `good` or `neutral`.
        sections: Sentences, by their heading, which may be empty.
    """

    headline: str
    tone: str
    sections: Mapping[str, Sequence[str]]

    def __str__(self) -> str:
        """Lays out the opening for a terminal."""
        lines = [self.headline]
        for heading, sentences in self.sections.items():
            lines += ["", f"{heading}:"] if heading else []
            lines += [f"  - {sentence}" for sentence in sentences]
        return "\n".join(lines)


def lead(evidence: Evidence) -> Lead:
    """Harm comes first: a rise since the first model, or else a gap between groups."""
    first, *later = evidence.thresholds
    found = _comparison(evidence, first, later[-1]) if later else _one_model(evidence, first)
    sections = dict(found.sections)
    sections["The other models"] = [
        Changes(evidence, first, model).headline()[0] for model in later[:-1]
    ]
    for model, moved in evidence.drift.items():
        whose = f", for {model}" if later else ""
        sections[f"Since the earlier period{whose}"] = _drift(moved, evidence.words)
    sections["Overall"] = _overall(evidence, list(dict.fromkeys([first, *later[-1:]])))
    kept = {heading: sentences for heading, sentences in sections.items() if sentences}
    return Lead(found.headline, found.tone, kept)


def _one_model(evidence: Evidence, model: str) -> Lead:
    gaps, names = _gaps(evidence), _effects_of_names(evidence, model)
    flags = evidence.overall(FLAGS, model)
    noun, rows = evidence.words.noun, evidence.rows
    if flags.count in (0, flags.n):
        headline = (
            f"{model} flags {'every' if flags.count else 'no'} {noun} at its threshold of "
            f"{evidence.thresholds[model]:.3g}, which hides any bias. Set another."
        )
        return Lead(headline, "mixed", {"": names})
    if any(gap.clear for gap in evidence.gaps):
        return Lead(gaps[0], "bad" if rows.labelled else "mixed", {"": [*gaps[1:], *names]})
    if _leans_on_names(evidence, model):
        return Lead(names[0], "bad", {"": [*names[1:], *gaps]})
    if not rows.members.any(axis=None):
        return Lead(f"No {noun} is in any group, so none can be compared.", "neutral", {"": names})
    treated = "wronged" if rows.labelled else "flagged"
    headline = f"No group is clearly {treated} more often than the others."
    judged = rows.among(rows.rates[0])
    few = [name for name, group in rows.groups.items() if (group & judged).sum() < MIN_ROWS]
    if few := [name for name in few if name != ALL]:
        kind = evidence.words.rows(rows.rates[0], *few)
        names.append(f"There are too few {kind} to show any but a gross gap.")
    return Lead(headline, "mixed" if gaps else "neutral", {"": [*gaps, *names]})


def _comparison(evidence: Evidence, old: str, new: str) -> Lead:
    changes = Changes(evidence, old, new)
    remains = _gaps(evidence, 1)
    remains += _raising_terms(evidence.terms, new)
    worse, better = "What got worse", "What improved"
    if not evidence.rows.labelled:
        worse, better = "Flagged more", "Flagged less, or improved"
    sections = {worse: changes.costs(), better: changes.gains(), f"Gaps in {new}": remains}
    return Lead(*changes.headline(), sections)


def _gaps(evidence: Evidence, most: int = _TOLD) -> list[str]:
    words = evidence.words

    def sentence(gap: Difference) -> str:
        scale = scale_of(gap.share.rate, gap.other.rate)
        rows = words.of_intent(gap.intent).rows(gap.metric, gap.identity)
        others = "outside the worst-hit groups" if gap.masked else "others"
        return (
            f"{out_of(gap.share, scale)} {rows} are "
            f"{'missed' if gap.metric == MISSES else 'flagged'}, against "
            f"{out_of(gap.other, scale)} {others}."
        )

    clear = [gap for gap in evidence.gaps if gap.clear]
    said = [sentence(gap) for gap in clear[:most]]
    rest = [(words.of_intent(gap.intent), gap) for gap in clear[most:]]
    said += also(rest, "Against the others, it also")
    doubts = [gap for gap in evidence.gaps if not gap.clear and gap.size >= _TELLING_GAP]
    return said + [f"Could be chance: {sentence(gap)}" for gap in doubts[:1]]


def _effects_of_names(evidence: Evidence, model: str) -> list[str]:
    said = _raising_terms(evidence.terms, model)
    for finding in evidence.findings[model]:
        if finding.identity == ALL and finding.metric.endswith(("flip_rate", "pair_accuracy")):
            scale = scale_of(finding.after)
            rate = f"{round(finding.after * scale):,} of {scale:,}"
            said.append(f"{finding.about.rate.format(rate)}.")
    return said


def _raising(terms: pd.DataFrame, model: str) -> pd.DataFrame:
    own = terms[terms["model"] == model]
    return own[own["beyond_chance"].astype(bool) & (own["effect"] > 0)]


def _raising_terms(terms: pd.DataFrame, model: str) -> list[str]:
    raising = _raising(terms, model)
    if raising.empty:
        return []
    names = listed((f"“{t}” (+{x:.2g})" for t, x in raising[["term", "effect"]].to_numpy()), 6)
    if raising["source"].iloc[0] == SENTENCES:
        return [f"The same harmless sentence scores higher when it says {names}."]
    return [f"Comments score higher when they say {names}."]


def _leans_on_names(evidence: Evidence, model: str) -> bool:
    flips = [f.after for f in evidence.findings[model] if f.metric.endswith("flip_rate")]
    strong = _raising(evidence.terms, model)["effect"] >= _TELLING_TERM
    return bool(strong.any()) or max(flips, default=0) >= _TELLING_FLIPS


def _drift(found: Sequence[Difference], words: Words) -> list[str]:
    clear = sorted((one for one in found if one.clear), key=lambda one: one.metric == TRAFFIC)
    said = []
    for one in clear[:_TOLD]:
        scale = scale_of(one.share.rate, one.other.rate)
        now, then = (out_of(share, scale) for share in (one.share, one.other))
        way = f"{'up' if one.size > 0 else 'down'} from {then}"
        if one.metric == TRAFFIC:
            said.append(f"{now} {words.noun}s are {about(one.identity)}, {way}.")
        else:
            fate = "missed" if one.metric == MISSES else "flagged"
            said.append(f"{now} {words.rows(one.metric, one.identity)} are {fate}, {way}.")
    if len(clear) > _TOLD:
        said.append(f"drift.csv has {len(clear) - _TOLD} more beyond chance.")
    return said or ["No group's rates moved beyond chance."]


def _overall(evidence: Evidence, models: Sequence[str]) -> list[str]:
    words, said = evidence.words, []
    if not evidence.rows.labelled:
        for model in models:
            flags = evidence.overall(FLAGS, model)
            said.append(f"{model} flags {out_of(flags, scale_of(flags.rate))} {words.noun}s.")
        return [*said, "With no labels, a higher rate may be bias, or a group that draws abuse."]
    recalls = []
    for model in models:
        missed, wrong = (evidence.overall(metric, model) for metric in (MISSES, FALSE_FLAGS))
        caught = Share(missed.n - missed.count, missed.n)
        recalls.append(caught.rate)
        said.append(
            f"{model} catches {out_of(caught, scale_of(caught.rate))} {words.rows(MISSES)}, and "
            f"flags {out_of(wrong, scale_of(wrong.rate))} {words.negative} ones."
        )
    if max(recalls) - min(recalls) > _UNEQUAL_RECALL:
        said.append("They are not at equal recall, so part of any change may be the thresholds'.")
    return said
