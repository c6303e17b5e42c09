from rdi_tf.scoring.scorer import score_in_batches


def test_very_long_comments_go_a_few_at_a_time_and_come_back_in_order():
    texts, seen = ["x" * n for n in (100_000, 3, 40_000, 1, 40_001, 2, 3, 4)], []

    def lengths(batch):
        seen.append([len(text) for text in batch])
        return seen[-1]

    assert list(score_in_batches(lengths, texts, 3, None)) == [len(text) for text in texts]
    assert seen == [[1, 2, 3], [4, 40_000], [40_001], [100_000]]


def test_several_scores_a_text_stay_together_across_windows(monkeypatch):
    monkeypatch.setattr("rdi_tf.scoring.scorer._WINDOW", 2)
    found = score_in_batches(lambda b: [[len(t), -len(t)] for t in b], ["abc", "a", "ab"], 2, None)
    assert found.tolist() == [[3, -3], [1, -1], [2, -2]]
