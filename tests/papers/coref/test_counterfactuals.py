import itertools
import random

import pytest

import rdi_tf
from rdi_tf.counterfactuals.templates import draw_groups
from rdi_tf.papers.coref.counterfactuals import both_pairs, load_pair_templates, swap_gender
from rdi_tf.papers.coref.marks import marked, unmarked

TRIPLES = [
    ("He lost his key.", "She lost her key.", "They lost their key."),
    ("I gave him a key.", "I gave her a key.", "I gave them a key."),
    ("It is his, so ask him.", "It is hers, so ask her.", "It is theirs, so ask them."),
    ("He saw himself.", "She saw herself.", "They saw themselves."),
    ("He never tries.", "She never tries.", "They never try."),
    ("So he really watches.", "So she really watches.", "So they really watch."),
    ("Does he know? He doesn't.", "Does she know? She doesn't.", "Do they know? They don't."),
    ("Can he swim? He's late.", "Can she swim? She's late.", "Can they swim? They're late."),
    ("HE HAS his very own.", "SHE HAS her very own.", "THEY HAVE their very own."),
    ("We met him briefly.", "We met her briefly.", "We met them briefly."),
    ("The truth is he was there.", "The truth is she was there.", "The truth is they were there."),
]


@pytest.mark.parametrize("triple", TRIPLES)
def test_every_gender_becomes_every_other(triple):
    said = dict(zip(("male", "female", "neutral"), triple, strict=True))
    for old, new in itertools.permutations(said, 2):
        assert rdi_tf.swap_pronouns(said[old], old, new) == said[new]


def test_a_real_pair_is_swapped_only_where_gender_is_no_cue():
    def swap(candidate):
        text = f"{candidate} said that he was late."
        at = text.index(" he ") + 1
        return swap_gender(marked(text, (at, at + 2), (0, len(candidate))), random.Random(0))

    assert swap("The servant") == "⟦The servant⟧ said that ⟪they⟫ were late."
    assert [swap(name) for name in ("The king", "The old postman", "Tom")] == [None] * 3


def test_marks_survive_nesting_and_a_text_that_holds_one():
    assert unmarked(marked("her aunt ⟦", (0, 3), (0, 8))) == ("her aunt ⧘", (0, 3), (0, 8))


def test_a_group_changes_the_gender_one_way_and_the_professions_the_other():
    for group in itertools.islice(draw_groups(load_pair_templates(), 0), 200):
        right, wrong = both_pairs(group)
        assert (right.labels, wrong.labels) == ([1, 1], [0, 0])

        def asked(pair):
            text, (a, b), (c, d) = unmarked(pair)
            return text[a:b], text[c:d].lower()

        (first, job), (same, other_job) = map(asked, right.text[0])
        assert first == same != asked(right.text[1][0])[0]
        assert job == asked(right.text[1][0])[1] == asked(wrong.text[0][0])[1] != other_job
        assert "{" not in right.text[0][0]


def test_a_frame_without_its_spans_is_refused(root, tmp_path):
    content = (root / "rdi_tf/papers/coref/coreference_en.yaml").read_text()
    (tmp_path / "t.yaml").write_text(content.replace("<{pronoun.reflexive}>", "a friend"))
    with pytest.raises(rdi_tf.InputError, match="frame 'reflexive' needs one <pronoun>"):
        load_pair_templates(tmp_path / "t.yaml")
