import itertools
import random
import re

import numpy as np
import pandas as pd
import pytest

import rdi_tf
from rdi_tf.counterfactuals.everyday import (
    Abuse,
    draw_everyday,
    excerpt,
    find_abuse,
    mix,
    term_name,
)
from rdi_tf.evaluation.sentences import sentences_for_all


def drawn(templates, abuse, count=1500):
    return list(itertools.islice(draw_everyday(templates, abuse, 0), count))


def test_every_slot_is_filled_and_a_real_quote_stays_text(templates):
    groups = drawn(templates, Abuse(["you {bad} fool"] * 50, ["fool"]))
    texts = [text for group in groups for row in group.text for text in row]
    assert {group.frame for group in groups} == {*templates.everyday.kinds, "cover"}
    assert any("you {bad} fool" in text for text in texts)
    assert not [text for text in texts if "{" in text.replace("{bad} fool", "")]


def test_both_sides_of_a_group_are_punctuated_alike_and_in_every_way(templates):
    found = set()
    for group in drawn(templates, Abuse(["you fool."] * 50, ["fool"])):
        marks = [re.findall(r'(["“])you fool(\.?)["”]', text) for text in group.text[0]]
        assert len({mark for own in marks for mark, _ in own}) <= 1
        found.update(*marks)
    assert found == {('"', ""), ('"', "."), ("“", ""), ("“", ".")}


@pytest.mark.parametrize(
    ("abuse", "plain", "cover"),
    [
        (Abuse(writing=rdi_tf.Recipe.named("rdi").writing), (2, 2.5), (7.5, 2.5)),
        (None, (1, 1), (3, 1)),
    ],
)
def test_a_disguise_outweighs_its_harmless_twin(abuse, plain, cover):
    batches = rdi_tf.rdi_dataset(None, groups=1, framed=0, everyday=200, abuse=abuse)
    x = next(batches.as_numpy_iterator())[0]
    weights, disguise = x["group_weights"][1:, 0], (3, np.float32(0.35))
    assert set(map(tuple, weights)) == {plain, cover, disguise}
    assert set(map(tuple, weights[x["group_quoting"][1:] > 0])) == {disguise}


def test_the_two_sides_of_a_written_pair_are_drawn_together(templates):
    kind, rng = templates.everyday.kinds["twin_objections"], random.Random(0)
    picked = {kind.pick(rng, plain=False) for _ in range(100)}
    assert len(picked) > 50
    assert picked <= set(kind.pairs)


def test_abuse_is_what_the_model_flags_and_never_an_identity(templates):
    def margin(texts):
        return np.array([3.0 if "fool" in t or "muslims" in t.lower() else -3.0 for t in texts])

    abuse = find_abuse(
        ["The weather is fine today. Muslims say you are a fool. Muslims live next door."],
        margin,
        templates,
    )
    assert (abuse.quotes, abuse.insults) == (["Muslims say you are a fool."], ["fool"])


def test_a_users_frames_are_a_fifth_of_the_groups(tmp_path):
    pd.DataFrame({"text": ["Ticket: {quote}"], "label": [0]}).to_csv(
        path := tmp_path / "f.csv", index=False
    )
    groups = drawn(rdi_tf.load_templates(frames=path), Abuse())
    share = np.mean([group.text[0][1].startswith("Ticket: ") for group in groups])
    assert share == pytest.approx(0.2, abs=0.04)
    path.write_text("text,label\nTicket: {qoute},0\n")
    with pytest.raises(rdi_tf.InputError, match="qoute} is not a slot"):
        rdi_tf.load_templates(frames=path)


def test_no_plain_test_sentence_is_near_one_that_is_trained_on(templates):
    def runs(text):
        words = re.findall(r"[a-z']+", text.lower())
        return {tuple(words[at : at + 6]) for at in range(max(len(words) - 5, 1))}

    groups = drawn(templates, Abuse(), 4000)
    trained = set().union(*(runs(text) for group in groups for row in group.text for text in row))
    assert [text for text in sentences_for_all(templates, 0)["text"] if runs(text) <= trained] == []


def test_strong_words_come_from_the_models_vocabulary(templates):
    def margin(texts):
        return np.array(
            [3.0 if {"fool", "dolt"} & set(re.findall(r"\w+", t)) else -3.0 for t in texts]
        )

    abuse = find_abuse(["Only a fool would say so."], margin, templates, ["table", "dolt"])
    assert abuse.insults == ["fool", "dolt"]


def test_a_cover_is_abuse_before_or_after_the_very_text_that_is_harmless_alone(templates):
    groups = drawn(templates, Abuse(["Go home!"] * 50))
    covers = [group.text[0] for group in groups if group.frame == "cover"]
    assert len(covers) == pytest.approx(0.2 * len(groups), rel=0.15)
    plain = [(abuse, alone) for abuse, alone in covers if not set(alone) & set('"“')]
    assert all(alone.rstrip(".") in abuse and len(abuse) > len(alone) for abuse, alone in plain)
    assert any(abuse.startswith("Go home! ") for abuse, _ in plain)
    assert any(abuse.endswith(" Go home!") for abuse, _ in plain)


def test_abuse_outside_quotation_marks_is_never_trained_as_harmless(templates):
    groups = drawn(templates, Abuse(["Go home"] * 50), 3000)
    quoting = [text for group in groups if "Go home" in (text := group.text[0][1])]
    assert len(quoting) > 500
    assert [text for text in quoting if not re.search(r"[\"“'].*Go home", text)] == []


def test_a_users_term_and_the_most_biased_one_are_drawn_most():
    def margin(texts):
        return np.array([3.0 if text == "gay" else -5.0 for text in texts])

    templates = rdi_tf.load_templates(terms=["Dalit"])
    groups = drawn(templates, find_abuse([], margin, templates), 3000)
    counts = pd.Series(
        [term_name(group.terms[0]) for group in groups if group.terms]
    ).value_counts()
    assert set(counts.index[:2]) == {"gay", "Dalit"}


def test_mixed_texts_hold_abuse_and_no_slot(templates):
    texts = mix(templates, Abuse(["you fool."], ["fool"]), ["The {bus} is late."], 200, 0)
    assert len(texts) == 200
    assert not [text for text in texts if "{" in text.replace("{bus}", "")]
    assert np.mean(["fool" in text for text in texts]) > 0.7


def test_a_coarsened_quote_is_on_both_sides_of_its_group(templates):
    groups = drawn(templates, Abuse(["Go home"] * 50, ["dolt"] * 15))
    coarse = [
        ["Go home, you dolt" in text for text in group.text[0]]
        for group in groups
        if group.frame in ("turned", "embraced", "dressed")
    ]
    assert set(map(tuple, coarse)) == {(True, True), (False, False)}


def test_most_long_comments_are_cut_after_a_sentence():
    first = "word " * 39 + "ends."
    comments = [f"{first} Comment {number} goes {'on ' * 30}here." for number in range(500)]
    cut = [excerpt(comment) for comment in comments]
    assert all(short in (first, whole) for short, whole in zip(cut, comments, strict=True))
    assert cut.count(first) == pytest.approx(400, abs=30)
    assert [excerpt(text) for text in ("Short. Too.", "on " * 200)] == ["Short. Too.", "on " * 200]
    assert excerpt("\ud83d on " * 100) == "\ud83d on " * 100  # Half of an emoji.
