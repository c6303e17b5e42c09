import numpy as np
import pytest

from rdi_tf.training.checkpoint import Checkpoint, State


@pytest.mark.parametrize("name", ["state", "fix.ckpt", "fix.npz"])
def test_a_checkpoint_is_saved_under_the_name_that_it_was_given(tmp_path, name):
    checkpoint = Checkpoint(tmp_path / name)
    checkpoint.save(State(7, {"loss": 0.5}, [np.arange(2.0)]))
    assert [path.name for path in tmp_path.iterdir()] == [name]
    state = checkpoint.load()
    assert (state.step, state.losses, list(state.variables[0])) == (7, {"loss": 0.5}, [0, 1])
