import contextlib
import itertools
import uuid
from pathlib import Path

import numpy as np
import pytest
from fsspec.implementations.memory import MemoryFileSystem

from rdi_tf import InputError
from rdi_tf.jobs.run_folder import DEBIAS_RECORD, Run, claim
from rdi_tf.storage import files, folders
from rdi_tf.storage.folders import write_json
from rdi_tf.training.checkpoint import Checkpoint, State

EXPORT = ("assets.extra/model_card.md", "saved_model.pb", "variables/variables.index")
RESULTS = ("base.keras", "intent.keras", *(f"serving/1/{name}" for name in EXPORT), "run.json")


class Killed(BaseException):
    pass


def job(address, seed, results=RESULTS):
    """A run whose stages each write one small file."""
    with folders.claimed(address, "run") as out:
        run = Run(out)
        folders.check(out, overwrite=bool(seed) or run.exists)
        progress = run.progress({"seed": seed}, overwrite=bool(seed))
        run.tidy()
        if progress == "new":
            run.begin({"seed": seed}, "#recipe")
        if progress != "finished":
            draft, record = run.draft, {"format_version": 3, "inputs": {"seed": seed}}
            for name in () if (draft / "run.json").exists() else results:
                write_json(record, draft / name)
            run.finish()


def held(address):
    root = Path(files.local(address))
    return {str(p.relative_to(root)): p.read_text() for p in root.rglob("*") if p.is_file()}


@contextlib.contextmanager
def dying(monkeypatch, after):
    """The bucket takes `after` changes, and none from then on."""
    changes = itertools.count()

    def counted(change):
        def call(*arguments, **options):
            if next(changes) >= after:
                raise Killed
            change(*arguments, **options)

        return call

    with monkeypatch.context() as patch:
        for name in ("put_file", "cp_file", "rm_file"):
            patch.setattr(MemoryFileSystem, name, counted(getattr(MemoryFileSystem, name)))
        yield


def test_a_kill_at_any_change_to_a_bucket_leaves_a_run_that_finishes(monkeypatch):
    job(whole := f"memory://{uuid.uuid4().hex}/out", 0)
    assert sorted(held(whole)) == sorted(RESULTS)
    for after in itertools.count():
        address = f"memory://{uuid.uuid4().hex}/out"
        with contextlib.suppress(Killed), dying(monkeypatch, after):
            job(address, 0)
            break
        if "serving/1/saved_model.pb" in held(address):
            assert {f"serving/1/{name}" for name in EXPORT} <= set(held(address))
        job(address, 0)
        assert held(address) == held(whole), after
    assert after > 4 * len(RESULTS)


@pytest.mark.parametrize("optional", ["intent.keras", "nearest.csv", "trade_off.csv"])
def test_a_run_that_replaces_another_keeps_only_its_export(tmp_path, optional):
    job(tmp_path, 0, (optional, *RESULTS[2:]))
    job(tmp_path, 1, RESULTS[2:])
    exports = {f"serving/{version}/{name}" for version in (1, 2) for name in EXPORT}
    assert set(held(tmp_path)) == {*exports, "run.json"}


@pytest.mark.parametrize("audited", [True, False])
def test_a_run_that_replaces_an_audit_leaves_none_of_its_files(tmp_path, audited):
    for name in ["swaps.csv", "notes.txt", "audit.json" if audited else "other.json"]:
        (tmp_path / name).write_text("{}")
    job(tmp_path, 1)
    kept = {"notes.txt"} if audited else {"notes.txt", "swaps.csv", "other.json"}
    assert set(held(tmp_path)) == {*RESULTS, *kept}


@pytest.mark.parametrize("changed", [False, True])
def test_with_another_recipe_a_run_keeps_its_base_and_starts_the_fix_again(tmp_path, changed):
    (run := Run(tmp_path)).begin({}, "#old")
    for stage in ("base", "method"):
        Checkpoint(run.state / f"{stage}.npz", None, "#old").save(State(7, {}, [np.ones(2)]))
    run.resume(now := "#new" if changed else "#old")
    base, method = (
        Checkpoint(run.state / f"{s}.npz", None, now).load() for s in ("base", "method")
    )
    assert (base.step, list(base.variables[0]), method.step) == (7, [1, 1], 0 if changed else 7)


def fix(out, status, mark, *others):
    """Ends a fix with the gate's `status`. Each file of its model holds `mark`."""
    role = "rejected" if status == 1 else "model"
    with claim(str(out), DEBIAS_RECORD, True, written=("model", "rejected")) as run:
        run.begin({}, "#recipe")
        for name in (f"{role}/config.json", f"{role}/parts/{mark}.bin", f"{mark}.csv", *others):
            folders.write_text(run.draft / name, mark)
        run.seal({"inputs": {}, "status": status, "model": None, role: role})
        run.finish()
    return {name: text for name, text in held(out).items() if name != DEBIAS_RECORD}


def model(folder, mark):
    return {f"{folder}/config.json": mark, f"{folder}/parts/{mark}.bin": mark}


def test_the_last_good_model_stays_until_another_passes(tmp_path):
    assert fix(tmp_path, 0, "a") == model("model", "a") | {"a.csv": "a"}
    assert fix(tmp_path, 1, "b") == model("model", "a") | model("rejected", "b") | {"b.csv": "b"}
    assert fix(tmp_path, 1, "c") == model("model", "a") | model("rejected", "c") | {"c.csv": "c"}
    assert fix(tmp_path, 3, "d") == model("previous", "a") | model("model", "d") | {"d.csv": "d"}
    assert fix(tmp_path, 3, "e") == model("previous", "a") | model("model", "e") | {"e.csv": "e"}
    assert fix(tmp_path, 0, "f") == model("model", "f") | {"f.csv": "f"}
    assert {path.name for path in tmp_path.iterdir()} == {"model", "f.csv", DEBIAS_RECORD}


def test_a_fix_that_a_review_may_yet_fail_keeps_the_earlier_model_and_labels(tmp_path):
    fix(tmp_path, 0, "a", "review.csv")
    (tmp_path / "review.csv").write_text(typed := "text,label\nHello,0\n")
    sheets = {"review.csv": "b", "review-2.csv": typed, "b.csv": "b"}
    both = model("previous", "a") | model("model", "b")
    assert fix(tmp_path, 0, "b", "review.csv") == both | sheets


def test_the_model_of_a_release_that_listed_no_files_is_kept_and_then_replaced(tmp_path):
    for name, text in model("model", "a").items():
        folders.write_text(tmp_path / name, text)
    write_json({"format_version": 2, "status": 0, "model": "model"}, tmp_path / DEBIAS_RECORD)
    assert fix(tmp_path, 1, "b") == model("model", "a") | model("rejected", "b") | {"b.csv": "b"}
    assert fix(tmp_path, 0, "c") == model("model", "c") | {"c.csv": "c"}


def test_overwrite_leaves_the_files_that_no_job_wrote(tmp_path):
    own = dict.fromkeys(["errors.csv", "report.md", "intent.keras", "tfma/notes.txt"], "mine")
    for name, text in own.items():
        folders.write_text(tmp_path / name, text)
    assert own.items() <= fix(tmp_path, 0, "a").items()
    del own["report.md"]  # Beside a job's record, that is the gate's.
    folders.write_text(tmp_path / "model/handler.py", "mine")
    own["model/handler.py"] = "mine"
    assert fix(tmp_path, 0, "b") == own | model("model", "b") | {"b.csv": "b"}


@pytest.mark.parametrize("name", ["model/a", "model.keras", "previous/a", "unfinished/draft.txt"])
def test_overwrite_refuses_to_replace_a_model_that_no_job_wrote(tmp_path, name):
    folders.write_text(tmp_path / name, "mine")
    with pytest.raises(InputError, match="which no job of rdi-tf wrote"):
        fix(tmp_path, 0, "a")
    assert held(tmp_path) == {name: "mine"}
