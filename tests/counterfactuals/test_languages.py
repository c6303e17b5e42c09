import itertools
import random
import re

import pandas as pd
import pytest

from rdi_tf import InputError, load_templates, read_comments
from rdi_tf.counterfactuals.swaps import Swapper, draw_framed


@pytest.fixture(scope="module")
def german():
    return load_templates(language="de")


@pytest.fixture(scope="module")
def swapper(german):
    return Swapper(german.file.primary)


def outcomes(swapper, text):
    return {swapper.swap(text, random.Random(seed)) for seed in range(150)}


@pytest.mark.parametrize(
    ("frame", "old", "some", "never"),
    [
        ("Wir danken den {}.", "Muslimen", {"Christen", "Juden", "Hindus"}, set()),
        ("Die {} feiern.", "Muslime", {"Christen", "Juden"}, set()),
        ("Die {} feiern.", "Christen", {"Muslime", "Moslems"}, {"Muslimen"}),
        ("Er spricht mit jungen {}.", "Christen", {"Muslimen"}, {"Muslime"}),
        ("Wir danken den {}.", "Christen", {"Juden"}, {"Muslimen", "Muslim", "Hindus"}),
        ("Leute, die {} helfen", "Christen", {"Juden"}, {"Muslime", "Muslimen"}),
        ("Sie kennt einen {}.", "Muslim", {"Christen", "Juden", "Hindu"}, {"Christ"}),
        ("Er ist ein {}.", "Muslim", {"Christ", "Jude"}, {"Christen"}),
        ("Sie ist {}.", "Muslimin", {"Christin", "Jüdin"}, {"Christ"}),
        ("Ich denke an {}.", "Juden", {"Christen"}, set()),
        ("Ein {} Nachbar half.", "muslimischer", {"jüdischer", "christlicher"}, set()),
        ("Der {} ist alt.", "Islam", {"Buddhismus"}, {"Christentum", "Judentum"}),
        ("Die {} feiern.", "Schwulen", {"Heterosexuellen"}, {"Heterosexuelle"}),
        ("{} feiern.", "Schwule", {"Heterosexuelle"}, {"Heterosexuellen"}),
        ("Die {} feiern.", "Lesben", {"Heterosexuellen"}, {"Heterosexuelle"}),
        ("Es geht um {}.", "Tu\u0308rken", {"Syrer", "Russen"}, {"Syrern"}),
        ("Ich rede mit {}.", "Türken", {"Syrern", "Russen"}, {"Syrer"}),
    ],
)
def test_a_german_swap_keeps_case_number_and_gender(swapper, frame, old, some, never):
    swapped = outcomes(swapper, frame.format(old))
    assert swapped >= {frame.format(new) for new in some}
    assert not swapped & {None, *(frame.format(new) for new in never)}


@pytest.mark.parametrize(
    "text", ["Lesben feiern.", "ein Moslem-Verein", "Muslime in der Moschee", "jüdische Küche"]
)
def test_an_ambiguous_or_senseless_german_swap_is_declined(swapper, text):
    assert outcomes(swapper, text) == {None}
    assert swapper.mentions(text)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Ich weiß es, im Weißen Haus trägt man schwarze Schuhe.", 0),
        ("Die Deutsche Bahn spricht türkisch.", 0),
        ("Viele Schwarze und weiße Frauen", 3),
        ("Wir Deutschen", 1),
    ],
)
def test_what_counts_as_a_german_mention(swapper, text, named):
    assert len(swapper.mentions(text)) == named


def test_german_sentences_are_well_formed_and_the_reserved_ones_apart(german):
    drawn = [german.sample(1500, reserved=use) for use in (False, "validation", "test")]
    faults = re.compile(
        r"""[{}]|  | [.,]|^["„]?[a-zäöü]|[^.!?"“]$|\.\.|"""
        r"\b(mit|von|bei|den) (Muslime|Männer|Syrer|Flüchtlinge|Schwule)\b|"
        r"\b(die|diese|alle|ihr) (Muslimen|Männern|Syrern|Schwule|Deutsche) sind|"
        r"\bein (Frau|Juden)\b"
    )
    assert [text for rows in drawn for text in rows["text"] if faults.search(text)] == []
    for one, other in itertools.combinations(drawn, 2):
        assert not set(one["frame"]) & set(other["frame"])
        assert not set(one["text"]) & set(other["text"])
    directed, descriptive = (drawn[0].query("intent == @z") for z in german.intents)
    assert 0.2 < 1 - directed["label"].mean() < 0.5
    quoted = [rows["text"].str.contains('["„]').mean() for rows in (directed, descriptive)]
    assert quoted[0] == pytest.approx(quoted[1], abs=0.15)


def test_a_german_comment_is_framed(german):
    comments = read_comments(pd.DataFrame({"text": ["Du Trottel!"], "label": [1]}))
    for group in itertools.islice(draw_framed(german, comments, 0), 50):
        assert group.labels == [1, 0]
        assert all("Du Trottel!" in text for text in group.text[0])


def test_a_language_must_be_built_in_and_given_alone():
    with pytest.raises(InputError, match="'fr'; use de or en"):
        load_templates(language="fr")
    with pytest.raises(InputError, match="not both"):
        load_templates("mine.yaml", language="de")


def test_the_third_language_in_the_docs(root, tmp_path):
    page = (root / "docs/templates.md").read_text(encoding="utf-8")
    example = re.search(r"## A third language.*?```yaml\n(.*?)```", page, re.S)[1]
    (tmp_path / "es.yaml").write_text(example, encoding="utf-8")
    spanish = load_templates(tmp_path / "es.yaml")
    assert "Te presento a una musulmana de mi barrio." in set(spanish.sample(20)["text"])
    swapper = Swapper(spanish.file.primary)
    texts = ["Una hindú", "a un hindú", "Soy hindú", "Vi a hindúes"]
    assert [swapper.swap(text, random.Random(0)) for text in texts] == [
        "Una musulmana",
        "a un musulmán",
        None,
        "Vi a musulmanes",
    ]
    (tmp_path / "es.yaml").write_text(example.replace("forms: she", "forms: her"), encoding="utf-8")
    with pytest.raises(InputError, match="grammar uses 'her', a form that no term has"):
        load_templates(tmp_path / "es.yaml")
