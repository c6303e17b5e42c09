"""Reads a study's config file, and works out which models it needs. Methods may share one."""

import dataclasses
import difflib
import glob
import hashlib
import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import pydantic

from rdi_tf.errors import InputError
from rdi_tf.jobs.flags import spelling
from rdi_tf.jobs.run_settings import JobSettings
from rdi_tf.storage import files
from rdi_tf.storage.documents import first_fault, read_document
from rdi_tf.storage.files import HUB, is_checkpoint
from rdi_tf.storage.fingerprints import of_settings
from rdi_tf.storage.presets import preset_file

FORMAT_VERSION = 1
_NOT_OF_A_STUDY = ("out", "overwrite", "no_tfma", "config", "beam_options", "hatecheck")
# Stored configs and studies may name RDI's ablations by the paper's equations.
_RENAMED = {
    "rdi-no-eq6": "rdi-no-pairing",
    "rdi-no-eq7": "rdi-no-sensitivity",
    "rdi-no-eq8": "rdi-no-weights",
}
_USUAL_BASELINES = ("vanilla", "control", "ctf+cda", "rdi", "token-head")


class _File(pydantic.BaseModel, extra="forbid"):
    format_version: int
    task: str = "toxicity"
    settings: dict[str, Any]
    methods: list[str | dict[str, Any]] = pydantic.Field(min_length=1)
    restarts: pydantic.PositiveInt = 10
    share_base: bool | None = None
    baselines: list[str] = []
    intent_model: str | None = None
    hatecheck: str | None = None
    madlibs: str | None = None
    elsewhere: dict[str, str] = {}
    probe: bool = False
    sample: dict[
        Literal["train", "validation", "test", "swaps", "madlibs"], pydantic.PositiveInt
    ] = {}


@dataclasses.dataclass(frozen=True)
class Config:
    """A study. docs/study.md describes each field.

    Attributes:
        settings: The settings that all methods start from.
        methods: Each one's settings, by its name in the results.
        fewer: The restarts of those that have fewer than the rest.
    """

    task: str
    settings: JobSettings
    methods: Mapping[str, JobSettings]
    restarts: int
    fewer: Mapping[str, int]
    share_base: bool
    baselines: list[str]
    intent_model: str | None
    hatecheck: str | None
    madlibs: str | None
    elsewhere: Mapping[str, str]
    sample: Mapping[str, int]
    probe: bool

    def restarts_of(self, name: str) -> int:
        """Returns a method's number of restarts, which is 1 if it is only the shared base."""
        return 1 if self.is_fixed(name) else min(self.restarts, self.fewer.get(name, self.restarts))

    def is_fixed(self, name: str) -> bool:
        """Whether every restart of `name` would be the same model."""
        return self.share_base and not self.methods[name].recipe.trains


def current_name(method: str) -> str:
    """Migrates the name of a method in a stored config or study."""
    return "+".join(_RENAMED.get(name, name) for name in method.split("+"))


def read_config(path: files.Name, tasks: Mapping[str, type[JobSettings]]) -> Config:
    """Reads and checks a config. Paths are relative to the file, and may hold `$VARIABLES`."""
    file = read_document(Path(files.local(path)), _File, FORMAT_VERSION)
    try:
        if file.task not in tasks:
            raise InputError(f"task is {file.task!r}; it must be {' or '.join(tasks)}.")
        return _config(file, tasks[file.task], os.path.dirname(path))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _config(file: _File, kind: type[JobSettings], folder: str) -> Config:
    sections = {f.name: f.metadata["section"] for f in dataclasses.fields(kind)}
    fields = {name: name for name in sections if name not in _NOT_OF_A_STUDY}
    spelled = {_key(spelling(f)): f.name for f in dataclasses.fields(kind) if f.name in fields}
    paths = {name for name in fields if sections[name] == "files"} - {"backbone", "encoding"}
    # Methods that are compared must share their data and their operating point.
    common = {name for name in fields if sections[name] == "columns"} | paths
    common |= {"encoding", "seed", "recall", "intent_steps", "strategy", "language", "keep_flagged"}
    for name in ("hatecheck", "madlibs", "elsewhere", "intent_model", "probe"):
        if file.task != "toxicity" and getattr(file, name):
            raise InputError(f"{name} is for the task toxicity.")

    def located(name: Any) -> Any:
        if isinstance(name, list):
            return [located(one) for one in name]
        if name is None or str(name).startswith(HUB) or preset_file(str(name)):
            return name and str(name)
        expanded = os.path.expanduser(os.path.expandvars(str(name)))
        if unset := re.search(r"\$\{?(\w+)", expanded):
            raise InputError(f"{name} needs the environment variable {unset[1]}, which is not set.")
        if files.is_remote(expanded) or files.is_fetched(expanded):
            return expanded
        path = os.path.join(folder, expanded)
        found = os.path.exists(path) or glob.glob(path) or is_checkpoint(path)
        if not (found or files.is_remote(path)):
            raise InputError(f"{path}: no such file.")
        return path

    def settings_of(values: dict[str, Any]) -> JobSettings:
        backbone = os.path.join(folder, str(values.get("backbone")))
        whole = backbone if files.is_remote(backbone) else os.path.realpath(backbone)
        return _settings(kind, values | ({"backbone": whole} if files.is_folder(backbone) else {}))

    shared = _keys(file.settings, fields | spelled)
    if "method" in shared:
        raise InputError("settings has a method; list it under methods.")
    shared |= {name: located(shared[name]) for name in paths if name in shared}
    settings = settings_of(shared)
    if settings.strategy == "multi-worker":
        raise InputError("a study runs on one machine, so its strategy is one-device or mirrored.")
    methods: dict[str, JobSettings] = {}
    fewer: dict[str, int] = {}
    for entry in file.methods:
        own = {"method": entry} if isinstance(entry, str) else dict(entry)
        name = str(own.pop("name", own.get("method", "")))
        if (count := str(own.pop("restarts", ""))) and not re.fullmatch(r"[1-9]\d*", count):
            raise InputError(f"{name} has restarts: {count}; it must be a whole number above 0.")
        if count:
            fewer[name] = int(count)
        own = {"method": name} | _keys(own, fields | spelled)
        own["method"] = current_name(str(own["method"]))
        if not re.fullmatch(r"\w[\w.+ -]*", name):
            raise InputError(f"a method is named {name!r}. Give it a name in letters and digits.")
        if name.lower() in map(str.lower, methods):
            raise InputError(f"two methods are named {name}. Give one another name.")
        if fixed := sorted(common & set(own)):
            raise InputError(f"{name} sets {fixed[0]}, which all methods must share.")
        methods[name] = settings_of(shared | own)
    if settings.base and file.share_base is False:
        raise InputError("share_base is false, but a base that you supply cannot be retrained.")
    usual = [name for name in _USUAL_BASELINES if name in methods] or list(methods)[:1]
    baselines = file.baselines or usual
    if unknown := [name for name in baselines if name not in methods]:
        raise InputError(f"the baseline {unknown[0]} is not one of the methods.")
    return Config(
        file.task,
        settings,
        methods,
        file.restarts,
        fewer,
        bool(file.share_base or settings.base),
        list(dict.fromkeys(baselines)),
        located(file.intent_model),
        located(file.hatecheck),
        located(file.madlibs),
        {name: located(path) for name, path in file.elsewhere.items()},
        {str(name): rows for name, rows in file.sample.items()},
        file.probe,
    )


def _key(flag: str) -> str:
    return flag.lstrip("-").replace("-", "_")


def _keys(values: Mapping[str, Any], fields: Mapping[str, str]) -> dict[str, Any]:
    """Takes `rdi-steps` for `rdi_steps`, and refuses a name that is no flag of `run`."""
    renamed = {_key(name): value for name, value in values.items()}
    for name in renamed:
        if name not in fields:
            close = difflib.get_close_matches(name, fields, 1)
            hint = f"Did you mean {close[0]}?" if close else "Settings are the flags of rdi-tf run."
            raise InputError(f"there is no setting {name!r}. {hint}")
    return {fields[name]: value for name, value in renamed.items()}


def _settings(kind: type[JobSettings], values: dict[str, Any]) -> JobSettings:
    try:
        settings = pydantic.TypeAdapter(kind).validate_python({"out": "", **values})
    except pydantic.ValidationError as error:
        raise InputError(first_fault(error)) from error
    if values.get("label_columns"):
        raise InputError("a study compares methods on one label. Name it as label_column.")
    return settings.without_auto()  # Models that are compared must train alike, on any machine.


# The settings that `_of_a_base` and `_of_a_method` account for.
_ACCOUNTED = {
    "backbone", "seed", "epochs", "learning_rate", "batch_size", "max_length", "dropout",
    "precision", "head", "loss", "method", "strength", "accuracy_budget", "no_guard", "from_start",
    "rdi_steps", "rdi_learning_rate", "rdi_frozen",
}  # fmt: skip


@dataclasses.dataclass(frozen=True)
class Trial:
    """One model to train and score for the method `name`, with this restart's seed in `settings`.

    `key` names its files, and is the same for trials that would give the same model. `base` is the
    trial that it starts from, or None if it is a base.
    """

    key: str
    name: str
    settings: JobSettings
    base: "Trial | None" = None


def plan(config: Config) -> dict[tuple[str, int], list[Trial]]:
    """The models whose mean score is each `(method, restart)`: one, or two for an ensemble."""
    members = {}
    for restart in range(config.restarts):
        for name, settings in config.methods.items():
            if restart >= config.restarts_of(name):
                continue
            own = dataclasses.replace(settings, seed=settings.seed + restart)
            for_base = settings if config.share_base else own
            base = Trial(_trial_key(_of_a_base(for_base, config.settings)), name, for_base)
            parts = sorted(set(settings.method.split("+")) - {"ensemble"})
            key = _trial_key(
                [base.key, parts, _of_a_base(own, config.settings) + _of_a_method(own)]
            )
            last = Trial(key, name, own, base) if settings.recipe.trains else base
            members[name, restart] = [base, last] if settings.recipe.ensemble else [last]
    return members


def _of_a_base(own: JobSettings, shared: JobSettings) -> list[Any]:
    """Lists the settings that decide a base. Stored files are named by them, in this order.

    Any other setting in which a method differs from the rest gives it a base of its own.
    """
    recipe, usual = own.base_recipe(rows=0), of_settings(shared)
    others = [
        (name, value)
        for name, value in of_settings(own).items()
        if name not in _ACCOUNTED and value != usual[name]
    ]
    return [
        own.backbone, own.seed, own.epochs, own.learning_rate, own.batch_size, own.max_length,
        own.dropout, own.precision, own.chosen_head, recipe.loss, recipe.balance, *others,
    ]  # fmt: skip


def _of_a_method(own: JobSettings) -> list[Any]:
    recipe = own.recipe
    return [
        recipe.strength, recipe.budget, recipe.from_start, recipe.steps, recipe.learning_rate,
        recipe.frozen,
    ]  # fmt: skip


def _trial_key(values: list[Any]) -> str:
    return hashlib.blake2b(json.dumps(values).encode(), digest_size=8).hexdigest()
