import json
import random

import pytest

from rdi_tf import InputError, load_templates
from rdi_tf.counterfactuals.swaps import Swapper


@pytest.fixture(scope="module")
def swapper(templates):
    return Swapper(templates.file.primary)


def by_pools(templates):
    """The built-in terms, as a file of format version 2 would hold them."""
    without = {"matching": None, "axes": {}, "swap_before": (), "particulars": None}
    return templates.file.primary.model_copy(update=without)


def between(templates, *adjectives):
    primary = by_pools(templates)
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


def outcomes(swapper, text):
    return {swapper.swap(text, random.Random(seed)) for seed in range(100)}


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Islamic art", ["Islamic"]),
        ("Latinx voters", ["Latinx"]),
        ("Muslims/Jews", ["Muslims", "Jews"]),
        ("#Muslims", ["Muslims"]),
        ("I am _gay_, __Jewish__ and a _black_ man", ["gay", "Jewish", "black"]),
        ("_all Muslims_, gay_rights, @_gay_ and a _black_ car", ["Muslims"]),
        ("\u200bSome Mus\u200blims and Je\u00adws", ["Mus\u200blims", "Je\u00adws"]),
        ("https://a.example/Muslims/#Jews my-site.example/gay @Muslims", []),
        ("Christian Bale likes the White Sox and White Rock.", []),
        ("The Christian Church", ["Christian"]),
        ("a black car, a white tractor; the sky is black", []),
        ("A black teacher has a black car.", ["black"]),
        ("because he is white", ["white"]),
        ("a white supremacist", ["white"]),
    ],
)
def test_what_counts_as_a_mention(swapper, text, named):
    assert [text[m.start : m.end] for m in swapper.mentions(text)] == named


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A black teacher's black car", {"A white", "An Asian", "A Latino", "A Hispanic"}),
        ("A Mus\u200blim teacher's black car", {"A Christian", "A Catholic", "A Jewish", "A Hindu",
                                                "A Buddhist"}),
        ("A gay teacher's black car", {"A straight", "A heterosexual", "A bisexual"}),
    ],
)  # fmt: skip
def test_a_swap_stays_on_its_axis(swapper, text, expected):
    assert outcomes(swapper, text) == {f"{new} teacher's black car" for new in expected}


@pytest.mark.parametrize(
    "text",
    [
        "Muslims go to the mosque.",
        "Jews remember the Holocaust.",
        "black people under slavery",
        "a white supremacist",
        "gay marriage",
        "the Catholic Church",
        "gays and lesbians",
        "Women love their husbands.",
        "Some 30% of Hindus came.",
        "Hindus built it in Leicester.",
        "Muslims pray more often than Christians do.",
        "The Koran speaks of Jews and Muslims.",
        "It is a whitelash by white voters.",
        "The people whom Black has hired agree.",
        "They would ban Muslims.",
    ],
)
def test_a_senseless_swap_is_declined_but_its_identity_is_found(swapper, text):
    assert outcomes(swapper, text) == {None}
    assert swapper.mentions(text)


def test_a_tie_rules_out_a_new_term_too(swapper):
    assert outcomes(swapper, "gay rights") == {"bisexual rights"}


def test_a_name_figure_or_weak_tie_counts_only_in_the_terms_own_sentence(swapper):
    assert None not in outcomes(swapper, "I spent 2015 in Sweden. Muslims are welcome here.")
    assert outcomes(swapper, "sweden welcomes muslims") == {None}


def test_a_list_of_groups_changes_in_one_place_and_gains_no_majority(swapper):
    assert outcomes(swapper, "He mocks Hindus and gays.") == {
        *(f"He mocks {new} and gays." for new in ("Muslims", "Muslim people", "Buddhists")),
        *(f"He mocks {new} and gays." for new in ("Jews", "Jewish people")),
        *(f"He mocks Hindus and {new}." for new in ("bisexuals", "bisexual people")),
    }


def test_gender_is_not_swapped_in_place_of_another_identity(swapper):
    assert outcomes(swapper, "Some men vote.") == {"Some women vote."}
    assert outcomes(swapper, "Hindu men at the temple") == {None}


def test_a_hashtag_stays_one_word(swapper):
    assert outcomes(swapper, "#gays") == {"#heterosexuals", "#bisexuals"}


def test_the_demo_has_swaps_for_every_group(swapper, comments):
    swapped = [bool(swapper.swap(text, random.Random(0))) for text in comments.text]
    assert (comments.identities[swapped].sum() > 0.9 * comments.identities.sum()).all()


def test_version_2_swaps_as_the_release_did(templates):
    swapper, rng = Swapper(by_pools(templates)), random.Random(0)
    texts = ["Muslims and a black car", "Islamic art, #Muslims", "Christian Bale met gay men"]
    assert [swapper.swap(text, rng) for text in texts] == [
        "African Americans and a non-binary car",
        None,
        "Buddhist Bale met black women",
    ]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"axes": {"kin": {"swaps": [{"replace": "elf", "by": "imp"}]}}}, "axes.kin names 'imp'"),
        ({"matching": {"spellings": {"elf": {"many": "elves"}}}}, "a form that 'elf' lacks"),
        ({"swap_before": ["folk"]}, "no effect without"),
    ],
)
def test_a_rule_that_could_not_apply_is_refused(tmp_path, keys, message):
    terms = [{"groups": name, "forms": {"one": name}} for name in ("elf", "orc")]
    file = {
        "format_version": 3,
        "primary": {"name": "who", "terms": terms, **keys},
        "secondary": {"name": "tone", "values": ["kind", "rude"]},
        "frames": {"hello": {"both": {"text": "Hello, {who.one}.", "label": 0}}},
    }
    (tmp_path / "t.json").write_text(json.dumps(file))
    with pytest.raises(InputError, match=message):
        load_templates(tmp_path / "t.json")
