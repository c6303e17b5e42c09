"""The settings of every command but `run`. Each field is a flag."""

import dataclasses
from typing import Any, ClassVar

from rdi_tf import defaults
from rdi_tf.counterfactuals.policy import KEPT_KINDS
from rdi_tf.counterfactuals.templates import Templates, load_templates
from rdi_tf.errors import InputError
from rdi_tf.jobs import flags
from rdi_tf.training.recipes import Recipe
from rdi_tf.training.student_recipe import for_student


@dataclasses.dataclass(frozen=True, kw_only=True)
class Lexicon(flags.Checked):
    """Which templates and identity terms are used."""

    templates: str | None = flags.templates()
    language: str | None = flags.flag(
        "language", "of the built-in templates, such as de; default: en", None, metavar="CODE"
    )
    terms: str | None = flags.file(
        "identity terms to add: a plain list, or a table of terms and groups"
    )

    def load_templates(self, **options: Any) -> Templates:
        """Loads the templates that these flags describe."""
        return load_templates(self.templates, language=self.language, terms=self.terms, **options)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Reading(Lexicon, flags.Columns):
    """How a file of comments is read, and which identity terms are looked for in it."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class AuditSettings(Reading):
    """How a file is read and its classifiers are measured."""

    intent_model: str | None = flags.file(
        "intent_small or a run's intent.keras, for rows with no intent", None, "MODEL"
    )
    contrast: str | None = flags.file(
        "your own pairs of sentences, to test each MODEL on", spelling="--pairs"
    )
    hatecheck: str | None = flags.file("HateCheck's test_suite_cases.csv, to test each MODEL on")
    overwrite: bool = flags.switch("files", "replace an earlier audit in DIR")

    threshold: list[float] | None = flags.thresholds(
        "one for all classifiers or one each; default: the one stored with it, or 0.5"
    )
    recall: float | None = flags.number(
        "measuring", "instead, set each threshold for this recall", None, flags.SHARE
    )
    seed: int = flags.number("measuring", "of the probes and the bootstrap", 0, flags.SEED)
    batch_size: int = flags.number(
        "measuring", "comments sent to a server or function", defaults.BATCH_SIZE
    )
    timeout: float = flags.number("measuring", "seconds to wait for a server", defaults.TIMEOUT)
    no_tfma: bool = flags.switch(
        "measuring", "leave out TFMA's output and its widget, which need TensorFlow"
    )
    beam_options: str | None = flags.beam_options()

    def __post_init__(self) -> None:
        """Refuses numbers out of range."""
        if self.threshold and self.recall is not None:
            raise InputError("pass --threshold or --recall, not both.")
        super().__post_init__()


@dataclasses.dataclass(frozen=True, kw_only=True)
class FixSettings(flags.Checked):
    """How any fix is trained, and where its work is done."""

    overwrite: bool = flags.switch("files", "replace another job's results in DIR")
    strength: float = flags.number(
        "method", "multiplies the fairness terms of the loss", Recipe.strength
    )
    seed: int = flags.number("training", "of everything random", 0, flags.SEED)
    precision: str = flags.flag(
        "training",
        "while training; auto takes bfloat16 where the hardware has it",
        defaults.PRECISIONS[0],
        choices=defaults.PRECISIONS,
    )
    checkpoint_seconds: float = flags.number("running", "between two saves of training", 120.0)
    no_tfma: bool = flags.switch("running", "leave out TFMA's output and its widget")
    beam_options: str | None = flags.beam_options()

    @property
    def shared_precision(self) -> str:
        """The precision that every process of the job asks for."""
        return self.precision


@dataclasses.dataclass(frozen=True, kw_only=True)
class ToxicitySettings(Reading):
    """What a toxicity classifier is taught by a fix, and how the result is checked."""

    frames: str | None = flags.file("everyday frames to add: a table of text and label")
    hatecheck: str | None = flags.file("HateCheck's test_suite_cases.csv, to report on")
    config: str | None = flags.file("the gate's limits; default: gate.pbtxt of rdi_tf")
    split_column: str | None = flags.column("default: split, if present; '' for none")
    keep_flagged: list[str] | None = flags.flag(
        "method",
        f"kinds of harmless text that your policy flags: {', '.join(KEPT_KINDS)}",
        None,
        nargs="+",
        metavar="KIND",
    )

    def load_templates(self, **options: Any) -> Templates:
        """Also adds the user's frames and policy."""
        return super().load_templates(frames=self.frames, keep_flagged=self.keep_flagged, **options)

    @property
    def small_encoder(self) -> str:
        """The default encoder for the language of the templates."""
        english = (self.language or "en").lower() == "en"
        return defaults.BACKBONE if english else defaults.MULTILINGUAL_BACKBONE


DEFAULT_FIX = Recipe.named("rdi")


@dataclasses.dataclass(frozen=True, kw_only=True)
class DebiasSettings(ToxicitySettings, FixSettings):
    """What `rdi-tf debias` does."""

    # These are flags of `run`, and fixed here.
    method: ClassVar[str] = "rdi"
    backbone, contrast, recall = None, None, defaults.RECALL
    intent_steps, learning_rate = defaults.INTENT_STEPS, defaults.LEARNING_RATE

    intent_model: str | None = flags.file(
        "an earlier job's intent.keras; default: intent_small, or outside English one is trained",
        None,
        "MODEL",
    )
    threshold: list[float] | None = flags.flag(
        "method",
        "each one that you serve MODEL at, the main one first; default: the one stored with it",
        None,
        type=float,
        nargs="+",
        metavar="T",
        rule=("above 0 and below 1", lambda value: 0 < value < 1),
    )
    student: str | None = flags.file(
        f"an encoder to teach in place of MODEL, such as {defaults.BACKBONE}", None, "NAME"
    )
    steps: int | None = flags.number(
        "training",
        f"default: {DEFAULT_FIX.steps}, or {for_student(DEFAULT_FIX).steps} for a student",
        None,
        type=int,
    )

    @property
    def recipe(self) -> Recipe:
        """The default fix, with the numbers that flags set."""
        recipe = Recipe.named(self.method, strength=self.strength, whole_curve=False)
        recipe = for_student(recipe) if self.student else recipe
        return dataclasses.replace(recipe, steps=self.steps or recipe.steps)


@dataclasses.dataclass(frozen=True, kw_only=True)
class ReviewSettings(flags.LabelColumns):
    """How a filled sheet is read and judged."""

    skip_small: bool = flags.switch("measuring", "list groups that are too small, without blocking")


@dataclasses.dataclass(frozen=True, kw_only=True)
class ExportSettings(Reading):
    """What is written, and how a quantised model is checked."""

    format: str = flags.flag(
        "export",
        "for TF Serving, Transformers or ONNX Runtime",
        "saved_model",
        choices=("saved_model", "huggingface", "onnx"),
    )
    threshold: float | None = flags.number(
        "export", "default: the one stored with MODEL", None, flags.ANY_SHARE
    )
    overwrite: bool = flags.switch("export", "replace an earlier huggingface or onnx export in DIR")
    quantize: str | None = flags.flag(
        "export", "make an onnx export smaller and faster", None, choices=("int8",)
    )
    force: bool = flags.switch("export", "export a model that failed its gate, or was not cleared")
    test: str | None = flags.file(
        "comments, with labels or without, to gate the small model against the full one"
    )
    config: str | None = flags.file("that gate's limits; default: quantization.pbtxt of rdi_tf")

    def __post_init__(self) -> None:
        """Refuses a flag that would do nothing."""
        super().__post_init__()
        if self.quantize and self.format != "onnx":
            raise InputError("--quantize needs --format onnx.")
        if self.quantize and self.test is None:
            raise InputError(
                "--quantize needs --test, to set the small model's threshold and gate it."
            )
        if self.test is not None and not self.quantize:
            raise InputError("--test gates a quantised model, so it needs --quantize.")
        if self.overwrite and self.format == "saved_model":
            raise InputError("a saved_model is added as the next version: leave out --overwrite.")
        unused = [*self.changed_reading, *(["config"] if self.config else [])]
        if unused and self.test is None:
            raise InputError(f"--{unused[0].replace('_', '-')} needs --test.")

    @property
    def changed_reading(self) -> dict[str, Any]:
        """The flags of `Reading` that were given."""
        fields = dataclasses.fields(Reading)
        return {f.name: value for f in fields if (value := getattr(self, f.name)) != f.default}


@dataclasses.dataclass(frozen=True, kw_only=True)
class PredictSettings(flags.TextColumns):
    """How a file is read, scored and written."""

    score_column: str = flags.flag("columns", "the one to add", "score", metavar="NAME")
    overwrite: bool = flags.switch("files", "replace the output if it exists")
    verbatim: bool = flags.switch("files", "do not guard cells that look like formulas")
    timeout: float = flags.number("running", "seconds to wait for a server", defaults.TIMEOUT)
    beam_options: str | None = flags.beam_options()


@dataclasses.dataclass(frozen=True, kw_only=True)
class ExplainSettings(Lexicon):
    """How one comment is explained."""

    threshold: list[float] | None = flags.thresholds(
        "one for all models or one each; default: the one stored with it"
    )
    timeout: float = flags.number("measuring", "seconds to wait for a server", defaults.TIMEOUT)
