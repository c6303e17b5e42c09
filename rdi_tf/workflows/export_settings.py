"""The settings of `rdi-tf export`. Each field is a flag."""

import dataclasses
from typing import Any

from rdi_tf.errors import InputError
from rdi_tf.workflows import flags


@dataclasses.dataclass(frozen=True, kw_only=True)
class Reading(flags.Columns):
    """How the file of `--test` is read, and its identities are swapped."""

    templates: str | None = flags.templates()
    language: str | None = flags.language()
    terms: str | None = flags.terms()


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
        "export",
        "default: the one stored with MODEL, or 0.5",
        None,
        ("from 0 to 1", lambda value: 0 <= value <= 1),
    )
    overwrite: bool = flags.switch("export", "replace an earlier huggingface or onnx export in DIR")
    quantize: str | None = flags.flag(
        "export", "make an onnx export smaller and faster", None, choices=("int8",)
    )
    test: str | None = flags.file("labelled comments, to gate the small model against the full one")
    config: str | None = flags.file("that gate's limits; default: quantization.pbtxt of rdi_tf")

    def __post_init__(self) -> None:
        """Refuses a flag that would do nothing."""
        flags.check(self)
        if self.quantize and self.format != "onnx":
            raise InputError("--quantize needs --format onnx.")
        if self.test is not None and not self.quantize:
            raise InputError("--test gates a quantised model, so it needs --quantize.")
        if self.overwrite and self.format == "saved_model":
            raise InputError("a saved_model is added as the next version: leave out --overwrite.")
        unused = [*self.changed_reading, *(["config"] if self.config else [])]
        if unused and self.test is None:
            raise InputError(f"--{unused[0].replace('_', '-')} needs --test.")

    @property
    def changed_reading(self) -> dict[str, Any]:
        """Those flags of `Reading` that were given."""
        fields = dataclasses.fields(Reading)
        return {f.name: value for f in fields if (value := getattr(self, f.name)) != f.default}
