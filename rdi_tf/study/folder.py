"""A study's folder. Every file appears whole or not at all, so a kill loses only work in hand."""

import dataclasses
import hashlib
import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.data.comments import Comments
from rdi_tf.data.documents import read_record
from rdi_tf.data.writing import staged
from rdi_tf.errors import InputError, check_format_version
from rdi_tf.jobs import run_folder
from rdi_tf.models.names import HUB, split_label
from rdi_tf.study.config import Config
from rdi_tf.study.materials import Materials

_FORMAT_VERSION = 1
# Where a file is and how it is spelled may change between attempts; what it holds may not.
_NOT_COMPARED = {"train", "validation", "test", "base", "templates", "encoding", "out", "overwrite"}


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

    def open(self, config: Config, materials: Materials, unfinished: bool) -> None:
        """Starts a study here, or refuses to go on with one that had other data or settings.

        Methods and restarts may be added or left out. A finished study opens even if this release
        would draw other counterfactuals, since no new model is then put beside the old ones.
        """
        path, record = self.root / "study.json", _record(config, materials)
        if earlier := read_record(path):
            check_format_version(str(path), earlier.get("format_version"), _FORMAT_VERSION)
        drafts = set(self.root.rglob(".writing-*"))
        foreign = self.root.is_file() or set(self.root.glob("*")) - drafts
        if not earlier and foreign:
            raise InputError(f"{self.root}: this is not an empty folder or an earlier study.")
        for draft in drafts:
            shutil.rmtree(draft)
        # Only stored work binds, so a setting that failed at once can be corrected.
        if earlier and (any(self.root.glob("cache/*")) or any(self.root.glob("restarts/*/*"))):
            self._compare("", earlier["data"], record["data"])
            if unfinished:
                self._compare("this release's ", earlier["drawn"], record["drawn"])
            for name, settings in record["methods"].items():
                if any(self.result(name, 0).parent.glob("*")):
                    self._compare(f"the method {name}'s ", earlier["methods"][name], settings)
            record |= {"drawn": earlier["drawn"], "methods": earlier["methods"] | record["methods"]}
        run_folder.create(self.root)
        with staged(path) as draft:
            draft.write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")

    def _compare(self, whose: str, old: dict[str, Any], new: dict[str, Any]) -> None:
        for name in (name for name in old if old[name] != new.get(name)):
            hashed = str(old[name]).startswith("#") or str(new.get(name)).startswith("#")
            change = "" if hashed else f": it was {old[name]} and is now {new.get(name)}"
            raise InputError(
                f"{self.root}: {whose}{name} is not what this study began with{change}. Put it "
                "back, or choose another --out."
            )


def _record(config: Config, materials: Materials) -> dict[str, Any]:
    data: dict[str, Any] = {"share_base": config.share_base}
    data |= {f"sample.{name}": config.sample.get(name) for name in ("swaps", "madlibs")}
    data |= {name: getattr(config.settings, name) for name in ("seed", "recall", "intent_steps")}
    data |= {f"the {name} data": _of_rows(rows) for name, rows in vars(materials.splits).items()}
    suites = {
        suite.name: _digest([*suite.text, *suite.toxic.tolist()]) for suite in materials.suites
    }
    data |= {name: suites.get(name) for name in ("hatecheck", "madlibs")}
    files = {
        "the base model": config.settings.base,
        "the intent model": config.intent_model,
        "the template file": config.settings.templates,
    }
    data |= {name: path and _of_file(path) for name, path in files.items()}
    drawn = {
        "set of templates": _digest(list(materials.templates.sample(200)["text"])),
        "draw of counterfactual tests": _digest([list(t) for t in materials.texts.values()]),
    }
    methods = {
        name: {k: v for k, v in dataclasses.asdict(settings).items() if k not in _NOT_COMPARED}
        for name, settings in config.methods.items()
    }
    return {"format_version": _FORMAT_VERSION, "data": data, "drawn": drawn, "methods": methods}


def _of_rows(rows: Comments) -> str:
    columns = pd.DataFrame({n: getattr(rows, n) for n in ("text", "label", "intent", "weight")})
    return _digest(pd.concat([columns, rows.identities], axis=1).to_csv())


def _of_file(name: str) -> str:
    if name.startswith(HUB):
        return name
    source, label = split_label(name)
    path, digest = Path(source), hashlib.sha256((label or "").encode())
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        digest.update(file.read_bytes() if file.is_file() else b"")
    return "#" + digest.hexdigest()[:16]


def _digest(value: Any) -> str:
    return "#" + hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]
