"""Code and scripts that were written for the release still work: only additions are allowed."""

import dataclasses
import json
from pathlib import Path

import keras
import numpy as np
import pytest

import rdi_tf
from rdi_tf.cli.main import main, make_parser
from tests.stored import surface

API = json.loads((Path(__file__).with_name("0e547a6") / "api.json").read_text())
BASES = {
    "ValueError": ValueError,
    "Model": keras.Model,
    "Layer": keras.layers.Layer,
    "Loss": keras.losses.Loss,
}


def parsed(parameters):
    """Each one's place, kind and default by its name, which for `*args` does not matter."""
    found = {}
    for place, parameter in enumerate(parameters):
        head, _, default = parameter.partition(" = ")
        name, kind = head.split(": ")
        found[kind if kind.startswith("VAR_") else name] = (place, kind, default)
    return found


def breaks(released, function, *, of_keras=False):
    """How a call that the release took could now fail, or mean something else.

    Where the release passed `*args` and `**kwargs` on to a method `of_keras`, they may be spelled
    out instead.
    """
    old, new = parsed(released), parsed(surface.parameters(function))
    if of_keras:
        old = {name: facts for name, facts in old.items() if not name.startswith("VAR_")}
    faults = [f"{name} is gone" for name in old if name not in new]
    for name, (place, kind, default) in new.items():
        if name not in old:
            if not (default or kind.startswith("VAR_")):
                faults.append(f"{name} is new and has no default")
            continue
        old_place, old_kind, old_default = old[name]
        if kind not in (old_kind, "POSITIONAL_OR_KEYWORD"):
            faults.append(f"{name} was {old_kind} and is {kind}")
        if "POSITIONAL" in old_kind and place != old_place:
            faults.append(f"{name} has moved")
        if old_default and default != old_default:
            faults.append(f"{name} had the default {old_default}")
    return faults


@pytest.mark.parametrize(
    ("function", "faults"),
    [
        (lambda a, b=1, *, c=2: 0, []),
        (lambda a=0, b=1, c=2, *, d=3: 0, []),
        (lambda a, b=1: 0, ["c is gone"]),
        (lambda a, b=5, *, c=2: 0, ["b had the default 1"]),
        (lambda a, d=0, b=1, *, c=2: 0, ["b has moved"]),
        (lambda a, *, b=1, c=2: 0, ["b was POSITIONAL_OR_KEYWORD and is KEYWORD_ONLY"]),
        (lambda a, b=1, *, c=2, d: 0, ["d is new and has no default"]),
    ],
)
def test_the_comparison_allows_additions_and_nothing_else(function, faults):
    assert breaks(surface.parameters(lambda a, b=1, *, c=2: 0), function) == faults


def test_every_name_is_still_public():
    names = {*API["functions"], *API["classes"]}
    assert names <= set(rdi_tf.__all__)
    assert names <= set(dir(rdi_tf))
    assert isinstance(rdi_tf.__version__, str)


@pytest.mark.parametrize("name", API["functions"])
def test_a_function_takes_the_same_calls(name):
    assert breaks(API["functions"][name], getattr(rdi_tf, name)) == []


def instance(name, stored):
    """Some attributes are set by the constructor, so the class alone does not show them."""
    files = {
        "TextClassifier": "text",
        "TokenClassifier": "token",
        "IntentClassifier": "intent",
        "SpanPairClassifier": "span_pair",
        "Ensemble": "ensemble",
        "RDIModel": "ctf_cda",
    }
    if name in files:
        return rdi_tf.load_model(stored / f"models/{files[name]}.keras", compile=False)
    if name in ("Adversary", "GroupDRO", "Combined"):
        model = rdi_tf.load_model(stored / "models/every_other_method.keras", compile=False)
        return {type(m).__name__: m for m in [model.method, *model.method.methods]}[name]
    others = {
        "Templates": rdi_tf.load_templates,
        "Comments": lambda: rdi_tf.read_comments(stored / "test.csv"),
        "Pairs": lambda: rdi_tf.read_pairs(stored / "pairs.csv"),
    }
    return others.get(name, getattr(rdi_tf, name))()


@pytest.mark.parametrize("name", API["classes"])
def test_a_class_keeps_its_bases_arguments_methods_and_attributes(name, stored):
    cls, released = getattr(rdi_tf, name), API["classes"][name]
    for base in released["bases"]:
        assert issubclass(cls, BASES.get(base) or getattr(rdi_tf, base))
    if released["parameters"] is not None:
        assert breaks(released["parameters"], cls) == []
    for method, parameters in released["methods"].items():
        of_keras = issubclass(cls, keras.Model) and hasattr(keras.Model, method)
        assert breaks(parameters, getattr(cls, method), of_keras=of_keras) == [], method
    fields = {f.name for f in dataclasses.fields(cls)} if dataclasses.is_dataclass(cls) else set()
    assert set(released["fields"]) <= fields
    if unseen := [a for a in released["attributes"] if not (hasattr(cls, a) or a in fields)]:
        made = instance(name, stored)
        assert [attribute for attribute in unseen if not hasattr(made, attribute)] == []


def test_comments_can_be_built_changed_and_cut_by_hand(comments):
    columns = [getattr(comments, name) for name in API["classes"]["Comments"]["fields"]]
    built = rdi_tf.Comments(*columns)
    assert built.digest() == comments.digest()
    assert built.label.shape == (len(comments),)
    flipped = dataclasses.replace(built, label=1 - built.label)
    np.testing.assert_array_equal(flipped.toxic, ~comments.toxic)
    assert type(flipped[flipped.toxic]) is rdi_tf.Comments
    assert len(flipped[flipped.toxic]) == (~comments.toxic).sum()


def test_pairs_are_comments(stored):
    pairs = dataclasses.replace(rdi_tf.read_pairs(stored / "pairs.csv")[:4], source="four")
    assert isinstance(pairs, rdi_tf.Pairs)
    assert isinstance(pairs, rdi_tf.Comments)
    assert list(pairs.toxic) == list(pairs.table["label"]) == [True, False, False, True]


@pytest.mark.parametrize("command", API["commands"])
def test_a_command_keeps_its_flags(command):
    released, now = API["commands"][command], surface.commands(make_parser())[command]
    assert set(released) <= set(now)
    assert [flag for flag in now if flag not in released and now[flag]["required"]] == []
    for flag, old in released.items():
        new = now[flag]
        assert new["required"] <= old["required"], flag
        if new["choices"] is not None:
            assert old["choices"] is not None, flag
            assert set(old["choices"]) <= set(new["choices"]), flag
        if old["required"] and new["nargs"] == "?":  # It may now be left out.
            new = new | {"nargs": None}
        if flag == "--precision":  # `auto` may be faster. Models are stored in float32 either way.
            old = old | {"default": "auto"}
        if flag == "--rdi-frozen" and "coref" in command:  # A resumed run keeps the old default.
            old = old | {"default": None}
        kept = ["nargs", "accumulates"] if old["required"] else ["nargs", "accumulates", "default"]
        assert {key: new[key] for key in kept} == {key: old[key] for key in kept}, flag


@pytest.mark.parametrize("method", [*API["methods"], "ctf+cda", "unknown"])
def test_a_method_is_known_by_its_name(method, tmp_path, capsys):
    """The name is checked first, so a known one gets as far as the missing file."""
    name = "adversarial+ensemble" if method == "ensemble" else method  # It never stands alone.
    files = ["--train", str(tmp_path / "absent.csv"), "--out", str(tmp_path / "out")]
    assert main(["run", "--method", name, *files]) == 2
    message = capsys.readouterr().err
    assert ("absent.csv" in message) == (method != "unknown")
