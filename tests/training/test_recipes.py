import pytest

import rdi_tf
from rdi_tf.tasks.toxicity.settings import Settings
from rdi_tf.training.recipes import RECIPES
from rdi_tf.workflows.run import steps as training

PAIRS = {"pairing_loss", "swap_pairing_loss"}
RDI = {"template_loss", "sensitivity_loss"} | PAIRS


def settings(method, **options):
    return Settings(train="", out="", method=method, **options)


@pytest.mark.parametrize(
    ("method", "terms"),
    [
        ("control", set()),
        ("cda", {"template_loss"}),
        ("eo+cda", {"template_loss", "opportunity_loss"}),
        ("ctf+cda", {"template_loss"} | PAIRS),
        ("rdi-no-eq6", RDI - PAIRS),
        ("rdi-no-eq7", RDI - {"sensitivity_loss"}),
        ("rdi-no-eq8", RDI),
        ("rdi+adversary+mindiff", RDI | {"adversary_loss", "mmd_loss"}),
    ],
)
def test_each_name_has_its_terms(method, terms):
    weights = training.objective(settings(method)).coefficients
    assert {name for name in weights if weights[name]} == terms | {"replay_loss"}


def test_only_rdi_reweights_and_only_the_published_form_drops_real_comments():
    assert {name for name in RECIPES if RECIPES[name].reweight} == {
        "rdi", "rdi-templates", "rdi-no-eq6", "rdi-no-eq7", "rdi-no-tying", "rdi-no-framing"
    }  # fmt: skip
    assert [name for name in RECIPES if not RECIPES[name].replay] == ["rdi-templates"]


def test_every_method_is_in_the_manual(root):
    manual = (root / "docs/baselines.md").read_text()
    assert [name for name in RECIPES if f"`{name}" not in manual] == []


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("rdl", {}, "there is no method 'rdl'"),
        ("rdi+ctf", {}, "has Eq. 6 twice"),
        ("adversarial+label-balanced", {}, "has the balance of batches twice"),
        ("vanilla+rdi", {}, "vanilla is the base as it is"),
        ("rdi-templates+mindiff", {}, "no real comments for mindiff"),
        ("ensemble", {}, "no second model"),
        ("adversarial", {"base": "m.keras"}, "cannot go with --base"),
        ("rdi", {"head": "mean"}, "must be one of cls, max, first"),
        ("rdi", {"accuracy_budget": 2.0}, "--accuracy-budget is 2.0; it must be from -1 to 1"),
        ("rdi", {"accuracy_budget": 0.1, "no_guard": True}, "not both"),
    ],
)
def test_what_makes_no_sense_is_refused(method, options, message):
    with pytest.raises(rdi_tf.InputError, match=message):
        settings(method, **options)
