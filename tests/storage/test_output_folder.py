import subprocess
import sys

import fsspec
import pytest

from rdi_tf import InputError
from rdi_tf.cli.main import main
from rdi_tf.storage import files
from rdi_tf.storage.folders import claimed, write_json
from rdi_tf.storage.mirror import mirrored

HOLD = """import sys
from rdi_tf.storage.folders import claimed
with claimed(sys.argv[1], "run"):
    print(flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def jobs(tmp_path):
    rows, config = tmp_path / "a.csv", tmp_path / "study.yaml"
    rows.write_text("text,label,score,other\na,0,0.1,0.2\nb,1,0.9,0.8\n")
    config.write_text("format_version: 1\nmethods: [vanilla]\nsettings: {train: a.csv}\n")
    return {
        "run": ["run", "--train", str(rows), "--overwrite"],
        "coref": ["coref", "run", "--train", str(rows), "--overwrite"],
        "demo": ["demo"],
        "study": ["study", str(config)],
        "audit": ["audit", str(rows), "--overwrite"],
        "gate": ["gate", str(rows), "--baseline", "score", "--candidate", "other", "--overwrite"],
    }


def test_every_second_job_is_refused_until_the_first_dies(jobs, tmp_path, capsys):
    out, pipes = tmp_path / "out", {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLD, out], **pipes) as first:
        first.stdout.readline()
        for job in jobs.values():
            assert main([*job, "--out", str(out)]) == 2
            (line,) = capsys.readouterr().err.splitlines()
            assert f"{out}: another job is writing there" in line
        with claimed(out, "run", read_only=True) as folder:
            assert list(folder.iterdir()) == []
        first.kill()
    with claimed(out, "run") as folder:
        assert list(folder.iterdir()) == []


def test_a_folder_is_held_under_each_of_its_names_and_goes_if_it_stays_empty(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "new")
    with claimed(out := tmp_path / "new/out", "run"):
        for name in (f"{out}/", f"file://{out}", tmp_path / "link/out"):
            with pytest.raises(InputError, match="another job"), claimed(name, "run"):
                pass
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(
    ("record", "kind", "refused"),
    [
        ("run.json", "run", ["audit", "gate", "study"]),
        ("unfinished/state/started.json", "run", ["audit", "gate", "study"]),
        ("study.json", "study", ["audit", "gate", "run", "coref"]),
    ],
)
def test_overwrite_never_replaces_training_of_another_kind(
    jobs, tmp_path, capsys, record, kind, refused
):
    write_json({}, tmp_path / "out" / record)
    (metrics := tmp_path / "out/metrics.csv").write_text("kept")
    for name in refused:
        assert main([*jobs[name], "--out", str(tmp_path / "out")]) == 2
        assert f"the folder holds a {kind}," in capsys.readouterr().err
    assert metrics.read_text() == "kept"


def test_in_a_bucket_a_job_here_is_refused_and_one_from_elsewhere_is_noticed(tmp_path):
    address, bucket = f"memory://{tmp_path.name}/out", fsspec.filesystem("memory")

    def overtaken():
        with claimed(address, "run") as folder:
            with pytest.raises(InputError, match="another job is"), claimed(address, "run"):
                pass
            bucket.pipe_file(f"{address}/run.json", b"theirs")
            write_json({}, folder / "run.json")

    with pytest.raises(InputError, match="another job has written there"):
        overtaken()
    assert list(bucket.cat(address, recursive=True, on_error="omit").values()) == [b"theirs"]


@pytest.mark.parametrize("scheme", ["memory", "ram"])
def test_a_mirror_sends_what_is_added_changed_and_removed(tmp_path, scheme):
    address = f"{scheme}://{tmp_path.name}/out"
    with claimed(address, "run") as folder:
        for name in ("run.json", "a/b/gone.json", "a/kept.json"):
            write_json({"first": name}, folder / name)
    with claimed(f"{address}/", "run") as folder:
        (folder / "a/b/gone.json").unlink()
        (folder / "run.json").write_text("second")
        (folder / "empty").touch()
    with mirrored(address) as folder:
        found = sorted(str(path.relative_to(folder)) for path in folder.rglob("*"))
        assert found == ["a", "a/kept.json", "empty", "run.json"]
        assert (folder / "run.json").read_text() == "second"
    assert (files.is_folder(f"{address}/a"), files.is_folder(f"{address}/a/b")) == (True, False)


def test_an_address_of_no_file_system_is_bad_input():
    with pytest.raises(InputError, match=r"^nowhere://a\.csv: .*not known"):
        files.expand("nowhere://a.csv")


@pytest.mark.parametrize("scheme", ["", "file://"])
def test_a_local_folder_downloads_too(tmp_path, scheme):
    write_json({}, tmp_path / "from [1]/a/b.json")
    files.download(f"{scheme}{tmp_path}/from [1]", tmp_path / "to")
    assert (tmp_path / "to/a/b.json").read_text() == "{}\n"
