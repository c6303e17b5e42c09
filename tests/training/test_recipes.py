import dataclasses
import re

import pytest

import rdi_tf
from rdi_tf.jobs.run_settings import Settings
from rdi_tf.training.datasets import recipe_dataset
from rdi_tf.training.fitting import objective
from rdi_tf.training.recipes import METHODS

PAIRS = {"pairing_loss", "swap_pairing_loss"}
RDI = {"template_loss", "sensitivity_loss", "anchor_loss", "probe_loss"} | PAIRS


def settings(method, **options):
    return Settings(train="", out="", method=method, **options)


@pytest.mark.parametrize(
    ("method", "terms"),
    [
        ("control", set()),
        ("cda", {"template_loss"}),
        ("eo+cda", {"template_loss", "opportunity_loss"}),
        ("ctf+cda", {"template_loss"} | PAIRS),
        ("rdi-no-pairing", RDI - PAIRS),
        ("rdi-no-sensitivity", RDI - {"sensitivity_loss"}),
        ("rdi-no-weights", RDI),
        ("rdi-no-anchor", RDI - {"anchor_loss"}),
        ("rdi+adversary+mindiff", RDI | {"adversary_loss", "mmd_loss"}),
    ],
)
def test_each_name_has_its_terms(method, terms):
    weights = objective(settings(method).recipe).coefficients
    assert {name for name in weights if weights[name]} == terms | {"replay_loss"}


@pytest.mark.parametrize(
    ("method", "real", "groups", "swapped"),
    [
        ("rdi", True, 15, True),
        ("rdi-no-framing", True, 3, True),
        ("rdi-no-pairing", True, 15, False),
        ("cda", True, 8, False),
        ("rdi-templates", False, 10, False),
    ],
)
def test_each_name_has_its_batches(comments, templates, method, real, groups, swapped):
    batches = recipe_dataset(comments, templates, settings(method).recipe, 0)
    first = list(batches.take(10).as_numpy_iterator())
    x, labels, _ = first[0]
    assert (len(labels) > 0, len(x["groups"])) == (real, groups)
    assert any(x["has_swap"].any() for x, *_ in first) == swapped


def test_contrast_data_that_a_method_cannot_use_is_called_out():
    assert settings("control", contrast="c.csv").unused == ["--contrast has no effect on control."]
    assert settings("rdi", contrast="c.csv").unused == []


def test_a_strength_with_nothing_to_multiply_is_called_out():
    assert "--strength has no effect" in settings("control", strength=2.0).unused[0]
    assert settings("cda", strength=2.0).unused == []


def test_every_method_is_in_the_manual(root):
    manual = (root / "docs/baselines.md").read_text()
    named = {part for code in re.findall(r"`([\w+-]+)`", manual) for part in code.split("+")}
    assert set(METHODS) <= named


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("rdl", {}, "there is no method 'rdl'"),
        ("rdi+ctf", {}, "has logit pairing twice"),
        ("adversarial+label-balanced", {}, "has the balance of batches twice"),
        ("vanilla+rdi", {}, "vanilla is the base as it is"),
        ("rdi-templates+mindiff", {}, "no real comments for mindiff"),
        ("ensemble", {}, "no second model"),
        ("adversarial", {"base": "m.keras"}, "cannot go with --base"),
        ("rdi", {"head": "mean"}, "must be one of cls, max, first"),
        ("rdi", {"accuracy_budget": 2.0}, "--budget is 2.0; it must be from -1 to 1"),
        ("rdi", {"accuracy_budget": 0.1, "no_guard": True}, "not both"),
    ],
)
def test_what_makes_no_sense_is_refused(method, options, message):
    with pytest.raises(rdi_tf.InputError, match=message):
        settings(method, **options)


def test_the_order_of_joined_methods_changes_nothing():
    assert rdi_tf.Recipe.named("rdi+eo").fingerprint == rdi_tf.Recipe.named("eo+rdi").fingerprint
    assert rdi_tf.Recipe.named("eo+rdi").groups == 8


def test_the_fingerprint_sees_the_numbers_that_shape_written_text():
    recipe = rdi_tf.Recipe.named("rdi")
    other = rdi_tf.Recipe.named("rdi", writing=dataclasses.replace(recipe.writing, covers=0))
    assert other.fingerprint != recipe.fingerprint


def test_the_class_and_the_recipe_have_one_default():
    assert objective(rdi_tf.Recipe.named("rdi")) == rdi_tf.RDI()
