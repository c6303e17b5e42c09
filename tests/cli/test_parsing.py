import pytest

from rdi_tf.cli.main import make_parser


@pytest.mark.parametrize(
    ("command", "flag"), [("coref run", "train"), ("gate", "identity-columns")]
)
def test_a_repeated_list_flag_adds_up(command, flag):
    given = [*command.split(), f"--{flag}", "a", "b", "--out", "out", f"--{flag}", "c"]
    assert getattr(make_parser().parse_args(given), flag.replace("-", "_")) == ["a", "b", "c"]


def test_a_second_candidate_is_refused(capsys):
    with pytest.raises(SystemExit):
        make_parser().parse_args(["gate", "--candidate", "bad", "--candidate", "good"])
    assert "was given bad and good" in capsys.readouterr().err
