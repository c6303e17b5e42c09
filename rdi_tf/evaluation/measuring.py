"""The steps of `measure`: score, measure each label, look for harm, and draw up the report."""

import dataclasses
import functools
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data.examples import Examples
from rdi_tf.defaults import MIN_ROWS
from rdi_tf.evaluation import catalog, harms, results
from rdi_tf.evaluation import diagnosis as ranking
from rdi_tf.evaluation.catalog import FLAGS, FLAGS_LOST, OTHER_LABELS, TOXICITY, Name
from rdi_tf.evaluation.choice import Choice
from rdi_tf.evaluation.compare import comparison
from rdi_tf.evaluation.evaluation import Evaluation, KerasModels
from rdi_tf.evaluation.gate import Basis
from rdi_tf.evaluation.metrics import left_out
from rdi_tf.evaluation.report import plots
from rdi_tf.evaluation.report.lead import Evidence
from rdi_tf.evaluation.report.report import Report, in_python, top_words
from rdi_tf.evaluation.report.verdict import findings
from rdi_tf.evaluation.report.words import SENTENCE
from rdi_tf.evaluation.results import ALL, Measurement, Scored, fixed
from rdi_tf.evaluation.robustness import TermMentions, TermProbe, terms_table
from rdi_tf.evaluation.scores import Cuts, ModelScores, ask, decides, scorer_of, stored
from rdi_tf.evaluation.suites import DisguiseSearch, QuoteTests
from rdi_tf.evaluation.text_evaluator import TextEvaluator


@dataclasses.dataclass(frozen=True)
class Period:
    """One period's rows, with the scores of the models that cannot be asked."""

    rows: Examples
    scores: Mapping[str, Any]


@dataclasses.dataclass(frozen=True)
class Tests:
    """What the models are put to: the `rows`, with identities and intent, and counterfactuals.

    `noun` is what the report calls a row, and `options` are keywords of `TextEvaluator`.
    `search` is None if there is too little abuse to hide. Slices by a `predicted_intent` lead no
    finding.
    """

    rows: Examples
    noun: str
    templates: Templates
    seed: int
    options: Mapping[str, Any]
    earlier: Period | None
    search: DisguiseSearch | None
    predicted_intent: bool = False


class Measuring:
    """Scores and measures the `models`, in its constructor."""

    def __init__(self, models: Mapping[str, Any], tests: Tests, cuts: Cuts, progress: bool) -> None:
        self._models, self._tests, self._progress = models, tests, progress
        self._first, self._last = next(iter(models)), list(models)[-1]
        self._scorers = {name: scorer_of(m, name) for name, m in models.items() if callable(m)}
        self._main, *others = tests.rows.label_names or ("",)
        self._notes: list[str] = []
        # Stored scores are checked first, since asking a model may take hours.
        given = {n: stored(n, m, tests.rows) for n, m in models.items() if n not in self._scorers}
        self._places = self._counted(tests.rows, {n: own.main["test"] for n, own in given.items()})
        self._rows = tests.rows[self._places]
        self._known = self._with_labels(self._rows)
        self._evaluator = self._evaluator_of(self._rows[self._known])
        self._test = self._evaluator.test
        self._terms = TermProbe(tests.templates, tests.seed)
        self._scores = self._score({name: own[self._places] for name, own in given.items()})
        self._main_scores = {name: own[self._known].main for name, own in self._scores.items()}
        real = {name: own["test"] for name, own in self._main_scores.items()}
        self._scored = Scored.of(self._test, real, copies=len(models) < 2)

        own_cuts = {name: model.threshold for name, model in models.items() if decides(model)}
        self._cuts = dataclasses.replace(cuts, found=own_cuts)
        self._thresholds: dict[str, dict[str, float]] = {}
        self._set_thresholds(self._main, real, self._scored.positive)
        names = [f"{cut:g}" for cut in cuts.further(self._first)]
        self._further = {n: dict(zip(names, cuts.further(n), strict=True)) for n in models}
        self._disguises, self._disguised = self._search()
        self._measured = {self._main: {name: self._measure_main(name) for name in models}}
        for label in others:
            self._measure_other(label)
        self._compare_outputs()

    def evaluation(
        self, notes: Sequence[str], data: str, choice: Choice | None, synthetic: bool
    ) -> Evaluation:
        """Returns the tables and the report."""
        rows, test, last = self._scored, self._test, self._last
        thresholds, intents = self._thresholds[self._main], self._tests.templates.intents
        metrics = {label: results.metrics_table(own) for label, own in self._measured.items()}
        changes = {
            label: results.changes_table(own if self._first in own else {self._first: []})
            for label, own in self._measured.items()
        }
        parts, main = self._evaluator.slices, metrics[self._main]
        gaps = harms.gaps(rows, last, thresholds[last], parts)
        ranked, links, diagnosis, omitted = [], pd.DataFrame(), None, ""
        if rows.labelled:
            ranked = ranking.priorities(gaps, rows, last, test.text, thresholds[last], parts)
            links = ranking.correlations(test.members, test.positive, rows.intent, intents[1])
            own, omitted = main[main["model"] == last], left_out(main)
            diagnosis = ranking.diagnose(links, gaps, own, intents, self._unsettled())
        drifts, keras_models = self._drifts(), KerasModels.among(self._models)
        tables = results.stack_labels(metrics), results.stack_labels(changes)
        everyone = {name: own.main["test"] for name, own in self._scores.items()}
        report = Report(
            evidence=self._evidence(*tables, gaps, drifts),
            next_step=in_python(self._models, keras_models, rows.labelled, choice),
            quoted=plots.quoted_errors(test, rows, thresholds) if any(test.text) else None,
            priorities=ranked,
            diagnosis=diagnosis,
            top_words={
                name: top_words(model, test, rows.scores[name], thresholds[name])
                for name, model in self._models.items()
                if rows.labelled
            },
            choice=choice,
            synthetic=synthetic,
            basis=self._basis(choice),
        )
        positions = np.arange(len(self._tests.rows))[self._places][self._known]
        named = {label: own for label, own in self._thresholds.items() if label}
        return Evaluation(
            *tables,
            thresholds,
            priorities=ranking.priorities_table(ranked),
            correlations=links,
            swaps=self._evaluator.swaps(self._main_scores),
            diagnosis=diagnosis.answer if diagnosis else "",
            data=data,
            notes=[*notes, *self._notes, *filter(None, [omitted])],
            terms=report.evidence.terms,
            errors=plots.errors_table(test, rows, thresholds, positions),
            contrast_scores=self._evaluator.own_pairs(self._main_scores),
            drift=harms.drift_table(drifts),
            changed=changed_verdicts(self._rows, everyone, thresholds),
            label_thresholds={
                name: {label: own[name] for label, own in named.items() if name in own}
                for name in self._models
            },
            further_thresholds=self._further,
            scored=rows,
            test=test,
            models=keras_models,
            render=report,
        )

    def _counted(self, rows: Examples, scores: Mapping[str, np.ndarray]) -> Any:
        """Selects the rows that count. Where models are compared, a message counts once."""
        if len(self._models) < 2 or (distinct := Scored.of(rows, scores).distinct).all():
            return slice(None)
        self._notes.append(
            f"{np.count_nonzero(~distinct):,} comments of {PurePath(rows.source).name} are copies "
            "of others. Each message counts once."
        )
        return distinct

    def _with_labels(self, rows: Examples) -> Any:
        """Selects the rows whose label is known, or all of them if none is."""
        known = rows.labelled
        if known.all() or not known.any():
            return slice(None)
        label = f"{rows.label_names[0]!r} label" if rows.label_names else "label"
        self._notes.append(
            f"{np.count_nonzero(~known):,} comments of {PurePath(rows.source).name} have no "
            f"{label}, and are left out of its error rates."
        )
        return known

    def _evaluator_of(self, rows: Examples) -> TextEvaluator:
        tests = self._tests
        return TextEvaluator(rows, tests.templates, tests.seed, **tests.options)

    def _score(self, given: Mapping[str, ModelScores]) -> dict[str, ModelScores]:
        found, tests = dict(given), self._tests
        for name, scorer in self._scorers.items():
            texts = {**self._evaluator.texts, "test": self._rows.text, "terms": self._terms.texts}
            texts |= {"earlier": tests.earlier.rows.text} if tests.earlier else {}
            texts |= {"search": tests.search.text} if tests.search else {}
            found[name] = ask(name, scorer, self._rows, texts, self._progress)
        self._notes += [note for name in self._models for note in found[name].notes]
        return {name: found[name] for name in self._models}

    def _set_thresholds(
        self, label: str, scores: Mapping[str, np.ndarray], positive: np.ndarray
    ) -> dict[str, float]:
        self._thresholds[label], notes = self._cuts.of_label(label, self._main, scores, positive)
        self._notes += notes
        return self._thresholds[label]

    def _every_threshold(self, name: str) -> dict[str, float]:
        """Returns a model's thresholds by their names in the tables. The main one has none."""
        return {"": self._thresholds[self._main][name], **self._further[name]}

    def _search(self) -> tuple[QuoteTests | None, dict[str, np.ndarray]]:
        """Picks each disguise's worst wording, and returns that test with each model's scores."""
        if self._tests.search is None or not self._scorers:
            return None, {}
        *earlier, last = (
            (self._scores[name].main["search"], list(self._every_threshold(name).values()))
            for name in self._scorers
        )
        tests = self._tests.search.worst(earlier[0] if earlier else None, last)
        return tests, {
            name: ask(name, scorer, self._rows, {"text": tests.text}, self._progress).main["text"]
            for name, scorer in self._scorers.items()
        }

    def _measure_main(self, name: str) -> list[Measurement]:
        """Measures the main label. Each further threshold repeats the metrics that it changes."""
        measured = []
        for tag, cut in self._every_threshold(name).items():
            found = self._evaluator.measure(self._main_scores[name], cut)
            if self._disguises and name in self._disguised:
                found += self._disguises.headlines(self._disguised[name], cut, self._tests.seed)
            if 0 < self._rows.labelled.mean() < 0.5:  # Too few labels to speak for the traffic.
                of_all = self._unlabelled.measure({"test": self._scores[name].main["test"]}, cut)
                found += [one for one in of_all if one.metric == FLAGS]
            measured += [
                dataclasses.replace(one, metric=str(Name.of(one.metric)._replace(cut=tag)))
                for one in found
                if not tag or catalog.needs_threshold(one.metric)
            ]
        return measured

    @functools.cached_property
    def _unlabelled(self) -> TextEvaluator:
        return self._evaluator_of(without_labels(self._rows))

    def _measure_other(self, label: str) -> None:
        rows = self._rows.for_label(label)
        known = rows.labelled
        if len(set(rows.positive[known])) < 2:
            self._notes.append(
                f"The label {label!r} was not measured: it lacks one of its classes."
            )
        elif scores := {
            name: own.others[label][known]
            for name, own in self._scores.items()
            if label in own.others
        }:
            cuts = self._set_thresholds(label, scores, rows.positive[known])
            measure = self._evaluator_of(rows[known]).measure
            self._measured[label] = {n: measure({"test": scores[n]}, cuts[n]) for n in scores}

    def _compare_outputs(self) -> None:
        """Measures how far the verdicts moved on the outputs that have no labels to judge them."""
        old = self._scores[self._first].others
        said = []
        for name, own in self._scores.items() if len(self._models) > 1 else ():
            found, changed = self._measured[self._main][name], []
            for label in [n for n in old if n in own.others and n not in self._measured]:
                cut = self._output_threshold(name, label)
                flagged = own.others[label] > cut
                was = old[label] > self._output_threshold(self._first, label)
                changed.append(np.mean(flagged != was))
                if flags := int(was.sum()):
                    lost, metric = (was & ~flagged).sum() / flags, str(Name(FLAGS_LOST, label))
                    found.append(Measurement(ALL, ALL, metric, fixed(lost), flags, proportion=True))
                if name == self._last:
                    said.append(f"{label} {changed[-1]:.1%} (at {cut:.3g})")
            if changed:
                found.append(Measurement(ALL, ALL, OTHER_LABELS, fixed(max(changed)), len(was)))
        if said:
            self._notes.append(f"Verdicts changed on the other labels: {', '.join(said)}.")

    def _output_threshold(self, name: str, label: str) -> float:
        """Returns an output's own threshold, or else the first model's for it, or its main one."""
        given = (self._cuts.of_output(model, label) for model in (name, self._first))
        usual = self._thresholds[self._main][self._first]
        return next((cut for cut in given if cut is not None), usual)

    def _basis(self, choice: Choice | None) -> Basis:
        old, new = self._first, self._last
        before, after = self._main_scores[old], self._main_scores[new]
        alike = all(np.array_equal(before[kind], after[kind]) for kind in before if kind in after)
        # Two models that give only a few values, such as 0 and 1, easily agree by chance.
        alike = alike and len(self._measured) == 1 and len(np.unique(after["test"])) >= MIN_ROWS
        frames = self._disguises.frames if self._disguises else {}
        return Basis(
            unfixed=choice is not None and not choice.met,
            alike=alike and self._every_threshold(old) == self._every_threshold(new),
            kept_flagged=self._tests.templates.everyday.kept_flagged,
            wordings={Name.of(metric).kind: own[0] for metric, own in frames.items()},
            changed=self._count_changes() if old != new else {},
            unread=self._rows.unread,
        )

    def _count_changes(self) -> dict[str, dict[str, int]]:
        """Counts each group's changed verdicts, on all comments whether labelled or not."""
        cuts, rows = self._thresholds[self._main], self._rows
        old, new = (self._scores[n].main["test"] > cuts[n] for n in (self._first, self._last))
        kinds = {"rows": np.ones_like(old), "flagged_before": old}
        kinds |= {"newly_flagged": new & ~old, "newly_passed": old & ~new}
        groups = {ALL: kinds["rows"]} | {str(n): own.to_numpy() for n, own in rows.members.items()}
        return {
            group: {kind: int(np.count_nonzero(own & members)) for kind, own in kinds.items()}
            for group, members in groups.items()
        }

    def _drifts(self) -> dict[str, list[harms.Difference]]:
        if (earlier := self._tests.earlier) is None:
            return {}
        asked = {n: own.main["earlier"] for n, own in self._scores.items() if "earlier" in own.main}
        places = self._counted(earlier.rows, earlier.scores)
        known = self._with_labels(rows := earlier.rows[places])
        scores = {name: own[places][known] for name, own in {**earlier.scores, **asked}.items()}
        then, cuts = Scored.of(rows[known], scores), self._thresholds[self._main]
        return {name: harms.drift(then, self._scored, name, cut) for name, cut in cuts.items()}

    def _term_effects(self) -> pd.DataFrame:
        tests, mentions, found = self._tests, None, {}
        for name, own in self._main_scores.items():
            threshold = self._thresholds[self._main][name]
            if "terms" in own:
                found[name] = self._terms.measure(own["terms"], threshold)
            else:
                mentions = mentions or TermMentions(self._test, tests.templates, tests.seed)
                found[name] = mentions.measure(own["test"], threshold)
        return terms_table(found)

    def _evidence(
        self,
        metrics: pd.DataFrame,
        changes: pd.DataFrame,
        gaps: Sequence[harms.Difference],
        drifts: Mapping[str, Sequence[harms.Difference]],
    ) -> Evidence:
        trusted, later = not self._tests.predicted_intent, list(self._models)[1:]
        tables = {name: comparison(metrics, changes, self._first, name) for name in later}
        return Evidence(
            rows=self._scored,
            thresholds=self._thresholds[self._main],
            noun=self._tests.noun,
            gaps=[gap for gap in gaps if trusted or gap.intent == ALL],
            changes={name: own[(own["intent"] == ALL) | trusted] for name, own in tables.items()},
            drift=drifts,
            findings=findings(metrics, changes, TOXICITY, self._last),
            terms=self._term_effects(),
            examples=self._examples(),
            unsettled=self._unsettled(),
            refusals={
                name: {
                    group: harms.Share.of(own["refused"], members)
                    for group, members in self._scored.groups.items()
                }
                for name, own in self._main_scores.items()
                if "refused" in own
            },
        )

    def _unsettled(self) -> list[str]:
        """Test sentences are the same for every identity, so chance hides no gap between them."""
        if self._tests.noun == SENTENCE:
            return []
        return harms.unsettled(self._scored, self._last, self._thresholds[self._main][self._last])

    def _examples(self) -> dict[str, tuple[str, float]]:
        """Picks test sentences for the opening, which never quotes a user's comment."""
        scores, rows = self._main_scores[self._last], self._scored
        found = self._evaluator.worst(scores)
        if self._tests.noun == SENTENCE:
            plain = ~rows.positive & (rows.intent == self._tests.templates.intents[0])
            for name, members in rows.groups.items():
                if len(own := np.flatnonzero(members & plain)):
                    top = own[np.argmax(scores["test"][own])]
                    found[name] = self._test.text[top], scores["test"][top]
        return found


def without_labels(rows: Examples) -> Examples:
    """Returns the same rows with their main label unknown."""
    return dataclasses.replace(rows, label=np.full_like(rows.label, np.nan))


def changed_verdicts(
    test: Examples, scores: Mapping[str, np.ndarray], thresholds: Mapping[str, float]
) -> pd.DataFrame:
    """Lists the comments that only one of the first and last models flags, the surest first."""
    first, last = next(iter(thresholds)), list(thresholds)[-1]
    old, new = scores[first], scores[last]
    flagged = new > thresholds[last]
    places = np.flatnonzero((flagged != (old > thresholds[first])) & any(test.text))
    places = places[np.argsort(-np.abs(new - old)[places], kind="stable")]
    columns = {"now": np.where(flagged, "flagged", "passed"), "old": old, "new": new}
    table = pd.DataFrame({name: column[places] for name, column in columns.items()})
    row = places + 1 if test.row is None else test.row[places]
    return table.assign(row=row, label=test.label[places], text=list(test.text[places]))
