import re

import numpy as np
import pandas as pd
import pytest

import rdi_tf
from rdi_tf import InputError
from rdi_tf.cli.main import main
from rdi_tf.evaluation.gate import decide
from rdi_tf.evaluation.gate_config import check_gate, rules_in

AUC = 'thresholds { key: "auc" value { value_threshold { lower_bound { value: 0.85 } } } }'


@pytest.fixture
def gate(tmp_path, capsys):
    """Gates a folder in which `new` equals `old` but for the `(value, n)` that are given."""

    def run(changed=None, config=None, flags=()):
        usual = {
            "auc": 0.9,
            "accuracy": 0.9,
            "false_positive_rate": 0.1,
            "false_negative_rate": 0.2,
        }
        rows = [(model, "all", "all", "threshold", 0.5, 100) for model in ("old", "new")]
        for model in ("old", "new"):
            for identity in ("all", "a", "b", "a & b"):
                for metric, value in usual.items():
                    own = (changed or {}).get((identity, metric)) if model == "new" else None
                    rows.append((model, identity, "all", metric, *(own or (value, 100))))
        columns = ["model", "identity", "intent", "metric", "value", "n"]
        table = pd.DataFrame(rows, columns=columns)
        table.assign(low=table["value"] - 1e-4, high=table["value"] + 1e-4).to_csv(
            tmp_path / "metrics.csv", index=False
        )
        if config:
            (tmp_path / "gate.pbtxt").write_text(config)
            flags = [*flags, "--config", str(tmp_path / "gate.pbtxt")]
        status = main(["gate", str(tmp_path), *flags])
        checks = capsys.readouterr().out.partition("\n\n")[0]
        said = checks.replace(", at 95% confidence", "").splitlines()
        return status, [line.strip() for line in said if not re.search("row by row|to ask", line)]

    return run


def test_a_change_within_the_limits_passes(gate):
    status, said = gate({("a", "false_positive_rate"): (0.115, 100), ("a & b", "auc"): (0.5, 100)})
    assert (status, said) == (
        0,
        ["PASS: new (threshold 0.5) against old (threshold 0.5), on 3 slices."],
    )


def test_each_failing_slice_is_listed(gate):
    status, said = gate({("b", "false_positive_rate"): (0.13, 100), ("all", "auc"): (0.885, 100)})
    assert status == 1
    assert said == [
        "FAIL: new (threshold 0.5) against old (threshold 0.5), on 3 slices.",
        "overall: auc went from 0.9000 to 0.8850 (-0.0150); the change must be at least -0.01",
        "identity=b: false_positive_rate went from 0.1000 to 0.1300 (+0.0300); the change must be "
        "at most +0.02",
    ]
    assert gate({("b", "auc"): (0.8, 100)}, flags=["--baseline=new", "--candidate=old"])[0] == 0


@pytest.mark.parametrize("figure", [(np.nan, 100), (0.9, 29)])
def test_a_small_slice_blocks_or_is_skipped_aloud(gate, figure):
    small = {("a", "auc"): figure}
    for flags, expected in (([], 3), (["--skip-small"], 0)):
        status, said = gate(small, flags=flags)
        assert status == expected
        assert "Too few comments to check every limit for the group “a”." in said
    named = 'slicing_specs { feature_values { key: "identity" value: "a" } }'
    assert gate(small, f"{named} metrics_specs {{ {AUC} }}", ["--skip-small"])[0] == 1


@pytest.mark.parametrize(
    ("spec", "rule", "line"),
    [
        ('feature_values { key: "identity" value: "c" }', AUC, "identity=c: missing"),
        ('feature_keys: "intent"', AUC, "intent=*: missing"),
        ("", AUC.replace("auc", "swap_gap"), "overall: missing: swap_gap is not measured"),
    ],
)
def test_what_is_missing_fails(gate, spec, rule, line):
    config = f"slicing_specs {{ {spec} }} metrics_specs {{ {rule} }}"
    status, said = gate(config=config, flags=["--skip-small"])
    assert status == 1
    assert said[1].startswith(line)


def test_tfmas_usual_form_with_bounds_and_relative_changes(gate):
    config = """
        slicing_specs { feature_values { key: "identity" value: "a & b" } }
        metrics_specs {
          metrics { class_name: "ExampleCount" threshold { value_threshold { lower_bound { value: 200 } } } }
          metrics {
            class_name: "FallOut"
            threshold { change_threshold { direction: LOWER_IS_BETTER relative { value: 0.1 } } }
          }
        }"""  # noqa: E501
    status, said = gate({("a & b", "false_positive_rate"): (0.12, 100)}, config)
    assert status == 1
    assert said[1] == "identity=a & b: example_count is 100; it must be at least 200"
    assert said[2].endswith("at most +10.0% of the baseline")


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("", "sets no threshold"),
        ("threshold {}", "no field named"),
        (AUC.replace("lower_bound { value: 0.85 }", ""), "sets no limit"),
        (AUC.replace("value_th", "change_th").replace("lower_bound", "absolute"), "a direction"),
        ('metrics { class_name: "Calibration" threshold {} }', "not one of"),
        ('metrics { class_name: "FallOut" config: \'"thresholds": 0.9\' threshold {} }', "own"),
        ('per_slice_thresholds { key: "auc" value { thresholds {} } }', "no slicing_specs"),
        ('cross_slice_thresholds { key: "auc" value {} }', "not read"),
    ],
)
def test_a_config_that_would_check_less_than_it_seems_is_refused(tmp_path, rule, message):
    (tmp_path / "g.pbtxt").write_text(f"metrics_specs {{ {rule} }}")
    with pytest.raises(InputError, match=message):
        rules_in(tmp_path / "g.pbtxt")


def test_flags_that_a_measured_folder_cannot_follow_are_refused(gate):
    assert gate(flags=["--threshold", "0.9"]) == gate(flags=["--candidate", "other"]) == (2, [])


def test_the_default_limits_decide_as_tfmas_validator_does():
    import tensorflow_model_analysis as tfma
    from google.protobuf import text_format
    from tensorflow_model_analysis.evaluators.metrics_validator import validate_metrics
    from tensorflow_model_analysis.metrics import metric_specs

    from rdi_tf.evaluation.tfma import FOLDER

    config, rng = tfma.proto.config_pb2.EvalConfig(), np.random.default_rng(0)
    text_format.Parse((FOLDER / "gate.pbtxt").read_text(), config)
    config.model_specs.add(name="new")
    config.model_specs.add(name="old", is_baseline=True)
    config.metrics_specs[0].model_names.append("new")
    names = ["auc", "false_positive_rate", "false_negative_rate", "accuracy", "threshold"]
    keys = metric_specs.metric_thresholds_from_metrics_specs(config.metrics_specs, config)
    verdicts = []
    for _ in range(30):
        rows, theirs = [], set()
        for identity in ("all", "a"):
            change = dict(zip(names, rng.normal(0, 0.02, len(names)), strict=True))
            for model, times in (("old", 0), ("new", 1)):
                rows += [(model, identity, "all", n, 0.5 + times * change[n], 100) for n in names]
            part = () if identity == "all" else (("identity", identity),)
            change["recall"] = -change["false_negative_rate"]
            figures = {key: change.get(key.name, 0) for key in keys}
            figures |= {key.make_baseline_key("old"): 0.5 for key in keys}
            result = validate_metrics((part, figures), config)
            broken = (f for found in result.metric_validations_per_slice for f in found.failures)
            theirs |= {(part, failure.metric_key.name) for failure in broken}
        table = pd.DataFrame(rows, columns=["model", "identity", "intent", "metric", "value", "n"])
        failures = decide(table, None, "old", "new", rules_in(None)).failures
        assert {(tuple(f.slice.items()), f.limit.metric) for f in failures} == theirs
        verdicts.append(bool(theirs))
    assert set(verdicts) == {False, True}


def test_a_pass_that_hangs_on_an_assumed_threshold_is_refused(tmp_path, capsys):
    toxic, group = np.arange(4000) % 2, np.arange(4000) < 2000
    old = np.where(toxic, 0.9, 0.05)
    rows = pd.DataFrame({"label": toxic, "muslim": group, "old": old, "same": old})
    rows.assign(new=old + 0.1 * (group & (toxic == 0))).to_csv(tmp_path / "in.csv", index=False)
    gate = ["gate", str(tmp_path / "in.csv"), "--baseline", "old", "--candidate"]
    assert main([*gate, "same"]) == 0
    assert main([*gate, "new"]) == 2
    assert "It passes at 0.5, but at 0.05" in capsys.readouterr().err
    assert main([*gate, "new", "--threshold", "0.1"]) == 1
    for new, status in (("same", 0), ("new", 2)):
        out = str(tmp_path / new)
        main(["audit", gate[1], "--score-column", "old", new, "--no-tfma", "--out", out])
        assert main(["gate", out]) == status


def test_an_unchanged_model_passes_on_rows_too_few_to_clear_another(tmp_path):
    toxic = np.arange(160) % 2
    old = np.where(toxic, 0.9, 0.1) + np.arange(160) / 1e4
    rows = pd.DataFrame({"label": toxic, "muslim": np.arange(160) < 80, "old": old, "same": old})
    rows.assign(near=old + 0.001, a=toxic, b=toxic).to_csv(tmp_path / "in.csv", index=False)
    gate = ["gate", str(tmp_path / "in.csv"), "--threshold=0.5", "--identity-columns=muslim"]
    for old, new, status in (("old", "same", 0), ("old", "near", 3), ("a", "b", 3)):
        assert main([*gate, "--baseline", old, "--candidate", new]) == status


def change(metric, direction, bound):
    limit = f"change_threshold {{ direction: {direction}_IS_BETTER absolute {{ value: {bound} }} }}"
    return f'metrics_specs {{ thresholds {{ key: "{metric}" value {{ {limit} }} }} }}'


DISGUISES = change("disguise_caught", "HIGHER", -0.01)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (DISGUISES + change("false_negative_rate", "LOWER", 0.05), None),
        (DISGUISES + change("false_negative_rate", "LOWER", 0.04), "'false_negative_rate' need"),
        (change("false_negative_rate", "LOWER", 0.05), "need labels"),
        (change("disguise_cought", "HIGHER", -0.01), "no metric 'disguise_cought'"),
        (DISGUISES + 'slicing_specs { feature_values { key: "identity" value: "roma" } }', "roma"),
    ],
)
def test_a_config_that_cannot_be_met_is_refused_before_training(tmp_path, config, message):
    (path := tmp_path / "g.pbtxt").write_text(config)
    rows = rdi_tf.read_comments(
        pd.DataFrame({"text": ["a", "b"], "muslim": [0, 1]}), label_column=""
    )
    if message is None:
        check_gate(path, rows, rdi_tf.load_templates())
        assert [limit.own for limit in rules_in(path).limits] == [True, False]
        return
    with pytest.raises(InputError, match=message):
        check_gate(path, rows, rdi_tf.load_templates())


def test_an_own_limit_on_a_test_that_was_not_run_fails(gate):
    status, said = gate(config=DISGUISES + change("auc", "HIGHER", -0.02))
    assert (status, said[1][:42]) == (1, "overall: missing: disguise_caught is not m")
