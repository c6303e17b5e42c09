"""How a Hugging Face classifier is named. Importing this loads no framework."""

from pathlib import Path

HUB = "hf://"


def split_label(name: str) -> tuple[str, str | None]:
    """Splits `CHECKPOINT#LABEL`, where the label is optional."""
    checkpoint, mark, label = name.rpartition("#")
    return (checkpoint, label) if mark and not Path(name).exists() else (name, None)


def split_revision(name: str) -> tuple[str, str | None]:
    """The repository of `hf://OWNER/NAME@REVISION`, and its branch, tag or commit if it has one."""
    repository, _, revision = name.removeprefix(HUB).partition("@")
    return repository, revision or None


def is_checkpoint(name: str) -> bool:
    """Whether `name` is `hf://OWNER/NAME` or a folder in Transformers' layout."""
    return name.startswith(HUB) or Path(split_label(name)[0], "config.json").is_file()
