"""A study's folder. Every file appears whole or not at all, so a kill loses only work in hand."""

import dataclasses
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from rdi_tf.errors import InputError, check_format_version
from rdi_tf.jobs.run_folder import forget_fingerprint, migrated
from rdi_tf.papers.study.config import Config, current_name, plan
from rdi_tf.papers.study.suites import Inputs
from rdi_tf.storage import fingerprints, folders
from rdi_tf.storage.documents import read_record
from rdi_tf.storage.folders import staged, write_json

_FORMAT_VERSION = 3


@dataclasses.dataclass(frozen=True)
class Folder:
    """Where each part of a study is kept."""

    root: Path

    def model(self, key: str) -> Path:
        """A base model."""
        return self.root / "cache" / f"{key}.keras"

    def arrays(self, key: str) -> Path:
        """A model's scores, or for `intent` the comments' intents."""
        return self.root / "cache" / f"{key}.npz"

    def checkpoint(self, key: str) -> Path:
        """A model that is still in training."""
        return self.root / "checkpoints" / f"{key}.npz"

    def drop_spent_checkpoints(self) -> None:
        """Removes those of the models that have been scored."""
        for path in self.root.glob("checkpoints/*.npz"):
            if self.arrays(path.stem).is_file():
                path.unlink()

    def trade_off(self, key: str) -> Path:
        """The candidates that a model's guard tried."""
        return self.root / "cache" / f"{key}.csv"

    def result(self, name: str, restart: int) -> Path:
        """One restart's metrics."""
        return self.root / "restarts" / name / f"{restart}.parquet"

    def save(self, key: str, arrays: Mapping[str, Any]) -> None:
        """Writes `arrays(key)`."""
        with staged(self.arrays(key)) as draft:
            np.savez(draft, **arrays)

    def load(self, key: str) -> dict[str, np.ndarray]:
        """Reads `arrays(key)`."""
        with np.load(self.arrays(key)) as stored:
            return dict(stored)

    def open(self, config: Config, inputs: Inputs, unfinished: bool) -> bool:
        """Starts a study here, or refuses to go on with one that had other data or settings.

        Methods and restarts may be added or left out. A finished study opens even if this release
        would draw other counterfactuals, since no new model is then put beside the old ones.
        Returns False for a finished study of version 1, which is only read.
        """
        path, record = self.root / "study.json", _record(config, inputs)
        earlier = read_record(path)
        version = earlier.get("format_version", _FORMAT_VERSION)
        check_format_version(str(path), version, _FORMAT_VERSION)
        if version == 1 and not unfinished:
            return False
        if version == 1:
            raise InputError(
                f"{self.root}: an earlier release began this study, with a recipe that is gone. "
                "Its files are as they were. To train, choose another --out."
            )
        drafts = set(self.root.rglob(".writing-*"))
        foreign = self.root.is_file() or set(self.root.glob("*")) - drafts
        if not earlier and foreign:
            raise InputError(f"{self.root}: this is not an empty folder or an earlier study.")
        for draft in drafts:
            shutil.rmtree(draft)
        if earlier and version == 2:
            earlier = _migrated(earlier, record)
        # A study that has stored nothing yet may change its settings, to correct a mistake.
        stored = (
            any(self.root.glob(part)) for part in ("cache/*", "checkpoints/*", "restarts/*/*")
        )
        if earlier and any(stored):
            self._compare("", earlier["data"], record["data"])
            if unfinished:
                self._compare("this release's ", earlier["drawn"], record["drawn"])
            for name, settings in record["methods"].items():
                if any(self.result(name, 0).parent.glob("*")):
                    self._compare(f"the method {name}'s ", earlier["methods"][name], settings)
                    self._check_recipe(name, config, earlier["recipes"][name])
            record["recipes"] |= {
                name: earlier["recipes"][name]
                for name in earlier["methods"]
                if any(self.result(name, 0).parent.glob("*"))
            }
            known = earlier["backbones"]
            self._compare("", known, known | record["backbones"])
            record["backbones"] = known | record["backbones"]
            record |= {"drawn": earlier["drawn"], "methods": earlier["methods"] | record["methods"]}
            if version == 2:
                self._keep_checkpoints_of_bases(config)
        folders.create(self.root)
        write_json(record, path)
        return True

    def _check_recipe(self, name: str, config: Config, stored: str | None) -> None:
        """Refuses to add restarts to a method whose recipe has changed."""
        done = all(self.result(name, n).is_file() for n in range(config.restarts_of(name)))
        if stored != config.methods[name].recipe.fingerprint and not done:
            raise InputError(
                f"{self.root}: the recipe of {name} has changed since its first restarts. Give "
                "it another name to train the new one, or lower its restarts."
            )

    def _keep_checkpoints_of_bases(self, config: Config) -> None:
        """Lets an earlier release's unfinished bases go on. Its unfinished fixes start again."""
        bases = {(trial.base or trial).key for own in plan(config).values() for trial in own}
        for path in self.root.glob("checkpoints/*.npz"):
            if path.stem in bases:
                forget_fingerprint(path)
            else:
                path.unlink()

    def _compare(self, whose: str, old: dict[str, Any], new: dict[str, Any]) -> None:
        if change := fingerprints.difference(old, new, "study"):
            raise InputError(f"{self.root}: {whose}{change}. Put it back, or choose another --out.")


def _migrated(earlier: dict[str, Any], now: dict[str, Any]) -> dict[str, Any]:
    """Converts a record of version 2, whose fingerprints of recipes cannot be compared.

    RDI has changed since then, and so has an adversary that was stored with no fingerprint. Every
    other method takes its fingerprint from the present record, `now`.
    """
    changed = "rdi" if "recipes" in earlier else "rdi|adversar"
    methods = {
        name: migrated(own, 2) | {"method": current_name(own["method"])}
        for name, own in earlier["methods"].items()
    }
    recipes = {
        name: None if re.search(changed, own["method"]) else now["recipes"].get(name)
        for name, own in methods.items()
    }
    data = {"probe": False} | earlier["data"]
    return {"backbones": {}} | earlier | {"data": data, "methods": methods, "recipes": recipes}


def _record(config: Config, inputs: Inputs) -> dict[str, Any]:
    task, tests = inputs.task, inputs.tests
    data: dict[str, Any] = {"share_base": config.share_base, "probe": config.probe}
    data |= {f"sample.{name}": config.sample.get(name) for name in ("swaps", "madlibs")}
    data |= {n: getattr(config.settings, n, None) for n in ("seed", "recall", "intent_steps")}
    data |= {**task.fingerprints(), **tests.fingerprints}
    data["the intent model"] = config.intent_model and fingerprints.of_file(config.intent_model)
    made = [list(texts) for name, texts in tests.texts.items() if name != "test"]
    drawn = {
        "set of templates": fingerprints.of_value(list(task.templates.sample(200)["text"])),
        "draw of counterfactual tests": fingerprints.of_value(made),
    }
    methods = {name: fingerprints.of_settings(own) for name, own in config.methods.items()}
    folders = {own.backbone for own in (config.settings, *config.methods.values())}
    backbones = {f"the backbone {name}": fingerprints.of_backbone(name) for name in folders if name}
    return {
        "format_version": _FORMAT_VERSION,
        "data": data,
        "drawn": drawn,
        "methods": methods,
        "recipes": {name: own.recipe.fingerprint for name, own in config.methods.items()},
        "backbones": backbones,
    }
