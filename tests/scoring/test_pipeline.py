import pytest

from rdi_tf import InputError
from rdi_tf.scoring.beam import copy_out, pipeline_options, shared_folder


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("--direct_num_worker=4", "no option --direct_num_worker"),
        ("--runer DataflowRunner", "no option --runer"),
        ("--direct-num-workers 4", "no option --direct-num-workers"),
        ("direct_num_workers=4", "no option direct_num_workers=4"),
        ("--temp_location=nowhere://a", "Unable to get filesystem"),
    ],
)
def test_an_option_that_beam_would_drop_or_fail_on_is_refused(given, message):
    with pytest.raises(InputError, match=message):
        pipeline_options(given)


def test_a_job_servers_own_options_pass():
    with pytest.raises(InputError, match="need a --temp_location"):
        pipeline_options("--runner=FlinkRunner")
    options = pipeline_options("--runner=FlinkRunner --checkpointing_interval=5 --temp_location=t")
    assert options.get_all_options(retain_unknown_options=True)["checkpointing_interval"] == "5"


def test_results_come_back_from_the_shared_folder_and_it_goes(tmp_path):
    (tmp_path / "out").mkdir()
    with shared_folder(f"--temp_location={tmp_path}/shared") as folder:
        with open(f"{folder}/metrics-0-of-1", "wb") as file:
            file.write(b"\0a\n")
        copy_out(folder, tmp_path / "out")
    assert (tmp_path / "out/metrics-0-of-1").read_bytes() == b"\0a\n"
    assert list((tmp_path / "shared").iterdir()) == []
