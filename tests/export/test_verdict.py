import json
import re
import shutil

import fsspec
import pytest

import rdi_tf
from rdi_tf.cli.main import main
from rdi_tf.export.verdict import Verdict
from rdi_tf.jobs.clearance import stamp, verdict_in
from rdi_tf.jobs.resolve import resolve_model
from rdi_tf.storage.documents import add_thresholds

NAMES = {"old": 0.5, "new": 0.5}


def export(model, out, *flags):
    return main(["export", str(model), "--format", "huggingface", "--out", str(out), *flags])


def judge(folder, verdict):
    gate = {"format_version": 2, "verdict": verdict, "candidate": "new"}
    (folder / "gate.json").write_text(json.dumps(gate))
    (folder / "report.md").write_text(f"## The gate said {verdict}.\n")


@pytest.fixture(scope="module")
def models(make_classifier, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    make_classifier().save(folder / "m.keras")
    add_thresholds(folder / "m.keras", 0.5, {})
    rdi_tf.export_model(folder / "m.keras", folder / "m", format="huggingface")
    return folder


@pytest.fixture
def job(models, tmp_path):
    """Writes a job's folder, with these models and this record."""

    def write(record_name, *names, **record):
        (folder := tmp_path / "job").mkdir()
        for name in names:
            if name.endswith(".keras"):
                shutil.copy(models / "m.keras", folder / name)
            else:
                shutil.copytree(models / "m", folder / name)
        record |= {"format_version": 2, "thresholds": NAMES}
        (folder / record_name).write_text(json.dumps(record))
        return folder

    return write


@pytest.mark.parametrize(
    ("record_name", "model", "record", "verdict", "said"),
    [
        ("run.json", "model.keras", {"status": 1}, "fail", "failed its gate"),
        ("run.json", "model.keras", {"status": 3}, None, "not cleared"),
        ("run.json", "model.keras", {"guard": {"met": False}}, None, "failed its gate"),
        ("debias.json", "model", {"model": "model", "status": 3}, "cannot tell", "not cleared"),
        ("debias.json", "rejected", {"model": None, "rejected": "rejected"}, "fail", "failed"),
        ("debias.json", "rejected.keras", {"rejected": "rejected.keras"}, "fail", "failed"),
        # These two passed, and a review failed them later.
        ("debias.json", "model", {"model": "model", "status": 0}, "fail", "failed"),
        ("debias.json", "model.keras", {"model": "model.keras", "status": 0}, "fail", "failed"),
    ],
)
def test_an_uncleared_model_is_refused_by_every_name(
    job, tmp_path, record_name, model, record, verdict, said
):
    folder, out = job(record_name, model, **record), tmp_path / "out"
    if verdict:
        judge(folder, verdict)
    for name in (folder, folder / model, *([] if "." in model else [f"{folder / model}#toxic"])):
        for threshold in (None, 0.7):
            with pytest.raises(rdi_tf.InputError, match=f"{said}.*--force"):
                rdi_tf.export_model(name, out, threshold=threshold)
    assert not out.exists()


def test_a_forced_export_says_so_and_is_refused_in_turn(job, tmp_path):
    judge(folder := job("debias.json", "rejected", model=None, rejected="rejected"), "fail")
    assert export(folder, tmp_path / "a", "--force") == 0
    card = (tmp_path / "a/README.md").read_text()
    assert ("The gate said fail." in card, "no gate's verdict" in card) == (True, False)
    with pytest.raises(rdi_tf.InputError, match="failed its gate"):
        rdi_tf.export_model(tmp_path / "a", tmp_path / "b")
    with pytest.raises(rdi_tf.InputError, match="That model is its rejected"):
        resolve_model(str(folder))


def test_a_pass_is_stated_only_for_its_own_model_and_threshold(job, tmp_path):
    names = "base.keras", "model.keras", "rejected.keras"
    judge(folder := job("run.json", *names, status=3), "pass")  # More labels cleared it.
    assert export(folder, tmp_path / "a") == export(folder, tmp_path / "b", "--threshold=.7") == 0
    assert "The gate said pass." in (tmp_path / "a/README.md").read_text()
    assert "no gate's verdict" in (tmp_path / "b/README.md").read_text()
    found = [resolve_model(str(folder / name)).verdict.outcome for name in names]
    assert found == ["", "pass", "fail"]


@pytest.mark.parametrize("name", ["model", "model.keras"])
def test_a_copy_keeps_the_last_verdict_that_was_stamped(job, tmp_path, name):
    judge(folder := job("debias.json", name, model=name), "fail")
    stamp(folder / name, Verdict("pass"))
    stamp(folder / name, verdict_in(folder))
    found = resolve_model(str(copy := (folder / name).rename(tmp_path / name)))
    assert found.verdict == Verdict("fail", "## The gate said fail.\n")
    for card in copy.glob("README.md"):
        assert re.findall("^## (Th. gate.*|This model.*)", card.read_text(), re.M) == [
            "The gate said fail."
        ]
    assert rdi_tf.load_model(copy).stored_threshold == 0.5


def test_a_failed_fix_does_not_pass_as_the_good_model_beside_it(job, tmp_path):
    judge(folder := job("debias.json", "model", "rejected", rejected="rejected"), "fail")
    stamp(folder / "model", Verdict("pass"))
    assert (export(folder, tmp_path / "a"), export(folder / "model", tmp_path / "a")) == (2, 0)


def test_a_verdict_in_a_bucket_counts(job, tmp_path):
    judge(folder := job("debias.json", "model.keras", model="model.keras"), "fail")
    (system := fsspec.filesystem("memory")).put(str(folder), "/judged", recursive=True)
    for name in ("memory://judged", "memory://judged/model.keras"):
        with pytest.raises(rdi_tf.InputError, match="failed its gate"):
            rdi_tf.export_model(name, tmp_path / "out")
    system.rm("/judged", recursive=True)


@pytest.mark.parametrize(
    ("release", "name", "outcome"),
    [
        ("991c10a", "run", "fail"),
        ("991c10a", "fixed_transformers", "pass"),
        ("0e547a6", "rdi", "fail"),
        ("0e547a6", "control", ""),
    ],
)
def test_earlier_releases_verdicts_are_read(root, tmp_path, release, name, outcome):
    shutil.unpack_archive(root / "tests/stored" / release / "files.tar.xz", tmp_path)
    assert resolve_model(str(tmp_path / name)).verdict == Verdict(outcome)
