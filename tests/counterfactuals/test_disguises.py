import collections
import random

from rdi_tf.counterfactuals.disguises import grafted, spoiled

QUOTE = "go back home"
ABUSIVE, HARMLESS = f'Amen to "{QUOTE}"', f'Saying "{QUOTE}" is a vile thing to do'


def test_spoiled_abuse_keeps_its_quote_whole_and_borrows_only_its_twins_words():
    rng, shuffled = random.Random(0), 0
    for _ in range(200):
        text = spoiled(ABUSIVE, HARMLESS, QUOTE, rng)
        assert text.count(f'"{QUOTE}"') == 1
        assert text != HARMLESS
        if sorted(text.split()) == sorted(HARMLESS.split()):
            shuffled += 1
        else:
            added = collections.Counter(text.split()) - collections.Counter(ABUSIVE.split())
            assert 1 <= added.total() <= 3
            assert set(added) <= set(HARMLESS.split())
    assert 70 < shuffled < 130


def test_a_short_objection_is_never_shuffled_into_abuse():
    rng = random.Random(0)
    assert all("Amen" in spoiled(ABUSIVE, f'"{QUOTE}" is vile', QUOTE, rng) for _ in range(50))


def test_a_twin_with_no_quote_spoils_nothing():
    assert spoiled(ABUSIVE, "I was bullied at school.", QUOTE, random.Random(0)) == ABUSIVE


def test_a_graft_keeps_the_objection_whole_and_adds_the_backing_on_its_own_side():
    rng, backing = random.Random(0), "and I would sign it myself"
    after = grafted(f'"{QUOTE}", {backing}.', HARMLESS, QUOTE, rng)
    assert after.startswith(HARMLESS)
    assert after.endswith(f" {backing}.")
    before = grafted(f'I will never tire of "{QUOTE}"', HARMLESS, QUOTE, rng)
    assert before.startswith("I will never tire of")
    assert before.endswith(f" {HARMLESS}")


def test_nothing_is_grafted_from_a_few_words_or_onto_a_twin_with_no_quote():
    rng, long = random.Random(0), f'I will never tire of "{QUOTE}"'
    assert grafted(ABUSIVE, HARMLESS, QUOTE, rng) == ABUSIVE
    assert grafted(long, "I was bullied at school.", QUOTE, rng) == long
