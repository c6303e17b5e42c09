import random

import pytest

from rdi_tf.counterfactuals.swaps import Swapper


@pytest.fixture(scope="module")
def swapper(templates):
    return Swapper(templates.file.primary)


def between(templates, *adjectives):
    primary = templates.file.primary
    terms = tuple(term for term in primary.terms if term.forms["adjective"][0] in adjectives)
    return Swapper(primary.model_copy(update={"terms": terms}))


@pytest.mark.parametrize(
    ("target", "text", "expected"),
    [
        ("Indigenous", "She is a Hindu writer.", "She is an Indigenous writer."),
        ("Indigenous", "As a Hindu, I agree.", "As an Indigenous person, I agree."),
        ("Indigenous", "A HINDU WRITER", "AN INDIGENOUS WRITER"),
        ("Indigenous", "i know hindus", "i know indigenous people"),
        ("queer", "Hindus voted. Most Hindus did.", "Queer people voted. Most queer people did."),
        ("queer", "on Hindus' rights", "on queer people's rights"),
        ("Hindu", "on queer people's rights", "on Hindus' rights"),
        ("Catholic", "Hinduism and Hindus", "Catholicism and Catholics"),
        ("Catholic", "anti-Hindu, he is Hindu.", "anti-Catholic, he is Catholic."),
    ],
)
def test_a_swap_keeps_case_number_and_article(templates, target, text, expected):
    pair = between(templates, "Hindu", "queer" if target == "Hindu" else target)
    assert pair.swap(text, random.Random(0)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "The White House is a black hole.",
        "The manager mentioned Gaylord and whitewash.",
        "Go straight home; the link is disabled.",
        "See example.org/muslim or gay.com",
        "",
    ],
)
def test_words_that_name_nobody_are_left_alone(swapper, text):
    assert swapper.swap(text, random.Random(0)) is None


def test_two_identities_stay_two(swapper):
    for seed in range(50):
        swapped = swapper.swap("Muslims and African-American voters", random.Random(seed))
        assert swapper.identities([swapped]).shape == (1, 2), swapped


def test_reserved_terms_are_only_written_when_asked_for(templates, swapper):
    terms, rng = templates.file.primary.terms, random.Random(0)
    for reserved in (False, True):
        for _ in range(50):
            (mention,) = swapper.mentions(swapper.swap("Some Hindus", rng, reserved=reserved))
            assert terms[mention.term].reserved == reserved
    assert swapper.swap("Some Sikhs", rng) is None


def test_identities_by_term(swapper):
    found = swapper.identities(["Gay men", "nobody", "straight people"])
    assert found.to_dict("list") == {
        "heterosexual": [0, 0, 1],
        "homosexual_gay_or_lesbian": [1, 0, 0],
        "male": [1, 0, 0],
    }
