import runpy

import pandas as pd


def test_no_copy_of_a_test_comment_is_trained_on(root, tmp_path):
    script = runpy.run_path(str(root / "pipelines/presets/traffic.py"))
    for file in (*script["TRAINING"], *script["TESTS"]):
        tested = ['"Stop it, now!"'] if file.startswith("six_labels") else ["held out"]
        texts = tested if file in script["TESTS"] else ["stop  it now", "Held out.", "NA", file]
        (tmp_path / file).parent.mkdir(exist_ok=True)
        pd.DataFrame({"text": texts}).to_csv(tmp_path / file, index=False)
    assert script["read_traffic"](tmp_path) == ["NA", *script["TRAINING"]]
