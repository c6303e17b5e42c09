"""Finds a Transformers checkpoint's files, and moves its weights to and from Keras variables."""

import contextlib
import functools
import json
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import huggingface_hub.errors
import keras
import numpy as np
import safetensors

from rdi_tf.models.rounding import HALVES
from rdi_tf.storage.files import HUB, split_revision


def transformers_json(name: str, filename: str) -> dict[str, Any]:
    """Reads a JSON file of a checkpoint. The result is empty if there is no such file."""
    path = transformers_file(name, filename)
    try:
        found = json.loads(path.read_bytes()) if path else {}
    except ValueError as error:
        raise ValueError(f"its {filename} is not JSON: {error}") from error
    if not isinstance(found, dict):
        raise ValueError(f"its {filename} is not a JSON object")
    return found


def transformers_file(name: str, filename: str) -> Path | None:
    """Finds a file of a local or `hf://` checkpoint. Returns None if it has no such file."""
    if not name.startswith(HUB):
        path = Path(name, filename)
        return path if path.is_file() else None
    repository, revision = split_revision(name)
    try:
        config = huggingface_hub.try_to_load_from_cache(
            repository, "config.json", revision=revision
        )
        path = Path(huggingface_hub.hf_hub_download(repository, filename, revision=revision))
        # A file is kept in its commit's folder, and a checkpoint's config is always fetched first.
        if (
            filename != "config.json"
            and isinstance(config, str)
            and Path(config).parent != path.parent
        ):
            raise OSError("it changed on the Hub while it was being fetched. Try again")
        return path
    except huggingface_hub.errors.LocalEntryNotFoundError as error:
        # The client says this of an outage, of being offline, and of a mirror's plain 404 alike.
        response = getattr(error.__cause__, "response", None)
        marker = _absence_marker(repository, revision, filename)
        if getattr(response, "status_code", None) == 404:
            _touch(marker)
        elif not (marker and marker.exists()):
            answer = f"answered {response.status_code}" if response else "gave no usable answer"
            raise OSError(
                f"its {filename} is not in the cache, and the Hub {answer}. Try again when it is "
                "back, or give a folder"
            ) from error
        return None
    except huggingface_hub.errors.EntryNotFoundError:
        return None


def is_at_hand(name: str) -> bool:
    """Whether a checkpoint is a folder, is cached, or can be fetched.

    The Hub is asked once. A download would retry for minutes before it gave up.
    """
    if not name.startswith(HUB):
        return Path(name).is_dir()
    repository, revision = split_revision(name)
    if huggingface_hub.try_to_load_from_cache(repository, "config.json", revision=revision):
        return True
    try:
        address = huggingface_hub.hf_hub_url(repository, "config.json", revision=revision)
        huggingface_hub.get_hf_file_metadata(address)
    except Exception:  # Its errors are those of an HTTP library, which differs between releases.
        return False
    return True


def _absence_marker(repository: str, revision: str | None, filename: str) -> Path | None:
    """Returns the path of our note that a commit has no such file, which lets it load offline."""
    config = huggingface_hub.try_to_load_from_cache(repository, "config.json", revision=revision)
    if not isinstance(config, str):
        return None
    commit = Path(config).parent.name
    return Path(huggingface_hub.constants.HF_ASSETS_CACHE, "rdi_tf", "absent", commit, filename)


def _touch(marker: Path | None) -> None:
    if marker is not None:
        with contextlib.suppress(OSError):  # A cache may be read-only.
            marker.parent.mkdir(parents=True, exist_ok=True)
            marker.touch()


Variables = dict[str, keras.Variable]
Tensors = dict[str, np.ndarray]
Stored = Mapping[str, np.ndarray]
_Readers = dict[str, Callable[[], np.ndarray]]

_NAMES = {"kernel": "weight", "gamma": "weight", "embeddings": "weight", "beta": "bias"}
_OLD_NAMES = {"LayerNorm.gamma": "LayerNorm.weight", "LayerNorm.beta": "LayerNorm.bias"}


class _Unread(Stored):
    """Reads each tensor when it is asked for, so that a model's weights are not held twice."""

    def __init__(self, readers: _Readers) -> None:
        self._readers = readers

    def __getitem__(self, name: str) -> np.ndarray:
        return self._readers[name]()

    def __iter__(self) -> Iterator[str]:
        return iter(self._readers)

    def __len__(self) -> int:
        return len(self._readers)


def read_tensors(name: str, prefix: str) -> Stored:
    """Opens a checkpoint's weights. Each is found both with and without the encoder's `prefix`."""
    readers: _Readers = {}
    for filename in _weight_files(name):
        if (path := transformers_file(name, filename)) is None:
            raise ValueError(f"its shard {filename} is missing")
        if filename.endswith(".safetensors"):
            readers |= _open_safetensors(path, filename)
        else:
            readers |= {key: tensor.view for key, tensor in _read_pickle(path, filename).items()}
    renamed = {}
    for key, reader in readers.items():
        for old, new in _OLD_NAMES.items():
            key = key.replace(old, new)
        bare = key.removeprefix(f"{prefix}.")
        renamed[bare] = renamed[f"{prefix}.{bare}"] = reader
    return _Unread(renamed)


def variables_of(layers: Mapping[str, Any]) -> Variables:
    """The weights of Keras layers, under the names that Transformers gives those of its own."""
    return {
        f"{name}.{_NAMES.get(variable.name, variable.name)}": variable
        for name, layer in layers.items()
        for variable in layer.weights
    }


def assign(variables: Variables, tensors: Stored) -> None:
    """Gives each variable the tensor of its name."""
    for name, variable in variables.items():
        tensor, shape = tensors.get(name), _stored_shape(variable)
        if tensor is None:
            raise ValueError(f"its weights lack {name}")
        if tensor.shape != shape:
            raise ValueError(f"its {name} has shape {tensor.shape}, and config.json means {shape}")
        if tensor.dtype.kind in "iu":
            raise ValueError(f"its {name} is quantised to {tensor.dtype}")
        tensor = tensor.T if variable.name == "kernel" else tensor
        variable.assign(tensor.reshape(variable.shape).astype(np.float32, copy=False))


def tensors_of(variables: Variables) -> Tensors:
    """Inverts `assign`."""
    tensors = {}
    for name, variable in variables.items():
        value, shape = np.asarray(variable.numpy(), np.float32), _stored_shape(variable)
        is_kernel = variable.name == "kernel"
        tensors[name] = value.reshape(shape[::-1]).T if is_kernel else value.reshape(shape)
    return tensors


def _stored_shape(variable: keras.Variable) -> tuple[int, ...]:
    """Keras keeps attention's heads on an axis of their own, and a kernel's outputs last."""
    shape, size = tuple(variable.shape), int(np.prod(variable.shape))
    if variable.name == "kernel":
        return shape[::-1] if len(shape) == 2 else (round(size**0.5),) * 2
    return (size,) if variable.name == "bias" else shape


def _weight_files(name: str) -> list[str]:
    for whole in ("model.safetensors", "pytorch_model.bin"):
        if transformers_file(name, whole):
            return [whole]
        if index := transformers_json(name, f"{whole}.index.json"):
            return sorted(set(index["weight_map"].values()))
    raise ValueError("it has neither model.safetensors nor pytorch_model.bin")


def _open_safetensors(path: Path, filename: str) -> _Readers:
    """The file stays open for as long as any of its readers is held."""

    def checked(call: Callable[..., Any], *args: Any, **options: Any) -> Any:
        try:
            return call(*args, **options)
        except (safetensors.SafetensorError, TypeError, AttributeError) as error:
            raise ValueError(f"its {filename} cannot be read: {error}") from error

    # A mapped file's pages would be held beside the copies.
    file = checked(safetensors.safe_open, path, framework="np", backend="pread")
    return {key: functools.partial(checked, file.get_tensor, key) for key in file.offset_keys()}


def _read_pickle(path: Path, filename: str) -> Tensors:
    """Uses PyTorch's reader of bare weights, which refuses a pickle that would run code."""
    need = f"its {filename} needs PyTorch 2.6 or later. Run: pip install 'rdi-tf[pytorch]'"
    try:
        import torch
    except ImportError as error:
        raise ValueError(need) from error
    if torch.__version__ < "2.6":  # It compares as a version. Earlier readers could run code.
        raise ValueError(need)
    try:
        stored = torch.load(path, map_location="cpu", weights_only=True)
        # NumPy has no bfloat16 of its own, so those numbers cross over as their bits.
        return {
            key: tensor.detach().view(torch.int16).numpy().view(HALVES["bfloat16"])
            if tensor.dtype == torch.bfloat16
            else tensor.detach().numpy()
            for key, tensor in stored.items()
        }
    except MemoryError:
        raise
    except Exception as error:  # Its errors have no narrower base, and advise running the code.
        raise ValueError(
            f"its {filename} is damaged, or holds more than weights. Nothing in it was run"
        ) from error
