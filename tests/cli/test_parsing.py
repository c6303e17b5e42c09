import pytest

from rdi_tf.cli.main import make_parser


@pytest.mark.parametrize(
    ("command", "flag", "kept"),
    [("coref run", "train", ["1"]), ("audit", "threshold", [1]), ("gate", "score-column", ["1"])],
)
def test_a_list_that_a_repeated_flag_replaces_is_named(command, flag, kept, capsys):
    last = ["--out", "out", f"--{flag}", "1"]
    make_parser().parse_args([*command.split(), *last])
    assert capsys.readouterr().err == ""

    options = make_parser().parse_args([*command.split(), f"--{flag}", "0.25", "0.5", *last])
    assert getattr(options, flag.replace("-", "_")) == kept
    assert f"--{flag} was given again, so 0.25 0.5 is not used" in capsys.readouterr().err
