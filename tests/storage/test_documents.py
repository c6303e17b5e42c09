import shutil

import pydantic

from rdi_tf.storage.documents import read_document


class Anything(pydantic.BaseModel, extra="allow"):
    pass


def test_our_own_files_pass_the_checks_that_they_are_spared(root, tmp_path):
    own = list(root.glob("rdi_tf/**/*.yaml"))
    assert len(own) >= 5
    for path in own:
        copy = tmp_path / path.name
        shutil.copy(path, copy)
        assert read_document(path, Anything, 99) == read_document(copy, Anything, 99)
