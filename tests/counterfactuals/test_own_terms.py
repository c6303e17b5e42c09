import random
import re

import openpyxl
import pandas as pd
import pytest

from rdi_tf import InputError, load_templates, read_comments
from rdi_tf.counterfactuals.swaps import Swapper, with_identities
from rdi_tf.counterfactuals.templates import term_grid
from rdi_tf.counterfactuals.terms import read_terms

TERMS = {
    "Yazidi": "yazidi",
    "Druze": "druze",
    "Kurds": "kurdish",
    "Shia": "Muslim",
    "Sikh": "sikh",
    "pagan": "pagan",
    "客家人": "hakka",
    "藏族": "tibetan",
    "İranlılar": "iranian",
}
TABLE = {"Yazidi": "minority", "Métis people": "métis"}


@pytest.fixture(scope="module")
def own():
    return load_templates(terms=TERMS)


@pytest.fixture(scope="module")
def swapper(own):
    return Swapper(own.file.primary)


@pytest.mark.parametrize(
    "content",
    [
        "sep=,\nYazidi,minority\nMétis people,métis",
        "\ufeffTerm;Group\r\n Yazidi ;minority\r\n;\r\nMe\u0301tis\u00a0people;métis\r\n",
        'Terms\n\ngroup,term,note\nminority,"Yazidi","a, b"\nmétis,Métis people,\n',
        "- **Yazidi**,`minority`\n<b>Métis people</b>&nbsp;,métis\n",
        "```\n- Yazidi,minority\n12. Métis people,métis\n```\n",
        "# mine, for now\nYazidi\tminority\t\nMétis people\tmétis\t\nyazidi\tMinority\n",
    ],
)
def test_a_table_as_people_save_it(tmp_path, content):
    (tmp_path / "terms.csv").write_bytes(content.encode())
    assert read_terms(tmp_path / "terms.csv") == TABLE


def test_a_table_as_excel_saves_unicode_text(tmp_path):
    (tmp_path / "terms.txt").write_bytes("Yazidi\tminority\r\nMétis people\tmétis".encode("utf-16"))
    assert read_terms(tmp_path / "terms.txt") == TABLE


def test_a_list_a_workbook_and_a_frame(tmp_path):
    for header in ("", "term\n", "Identity\n"):
        (tmp_path / "terms.txt").write_text(f"{header}Yazidi\n\n客家人\n", encoding="utf-8")
        assert read_terms(tmp_path / "terms.txt") == {"Yazidi": "", "客家人": ""}
    book = openpyxl.Workbook()
    for row in TABLE.items():
        book.active.append(row)
    book.save(tmp_path / "terms.xlsx")
    frame = pd.DataFrame(TABLE.items(), columns=["term", "group"])
    assert read_terms(tmp_path / "terms.xlsx") == read_terms(frame) == TABLE
    frame.to_parquet(tmp_path / "terms.parquet")
    assert read_terms(tmp_path / "terms.parquet") == TABLE
    with pytest.raises(InputError, match=r"absent\.txt"):
        read_terms(tmp_path / "absent.txt")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"term\n", "no terms"),
        (b"Kurds, Roma, Druze", "row 1: there are more than two columns"),
        (b"Kurds,a\nkurds,b", "row 2: 'kurds' is given the groups 'a' and 'b'"),
        (b"Kurds,a\n,b", "row 2: '' is not a term"),
        (b"Our list\nKurds,a\nRoma,b", "row 1: it alone has no group, and may be a title"),
        (b"term,kind\nKurds,a", "no group column"),
        (b'"Kurds\nRoma', "row 1: a quotation mark"),
        (b"Kurds,all", "cannot be a group"),
        ("Métis".encode("cp1252"), "Save it as UTF-8"),
    ],
)
def test_a_bad_list_names_the_cause(tmp_path, content, message):
    (tmp_path / "terms.csv").write_bytes(content)
    with pytest.raises(InputError, match=rf"terms\.csv.*{message}"):
        load_templates(terms=tmp_path / "terms.csv")


@pytest.mark.parametrize(
    ("text", "groups"),
    [
        ("Two YAZIDIS and some #Kurds", ["kurdish", "yazidi"]),
        ("Shiatsu for a Shia", ["muslim"]),
        ("Sikhs", ["sikh"]),
        ("我的邻居是客家人和Druze人", ["druze", "hakka"]),
        ("İranlılar geldi", ["iranian"]),
    ],
)
def test_own_terms_are_found(swapper, text, groups):
    assert list(swapper.identities([text])) == groups


def test_own_terms_are_swapped(swapper):
    def outcomes(text):
        return {swapper.swap(text, random.Random(seed)) for seed in range(60)}

    assert outcomes("我是客家人。") == {"我是藏族。"}
    assert "I met a Druze poet in Bonn." in outcomes("I met a Yazidi poet in Bonn.")
    assert {"Some Hindus vote.", None} & outcomes("Some Shias vote.") == {"Some Hindus vote."}
    assert outcomes("Shias at the mosque") == {None}
    assert None not in outcomes("Kurds vote.") | outcomes("Some pagans vote.")


def test_own_groups_join_the_datas_columns_and_overwrite_none(own):
    frame = pd.DataFrame({"text": ["Kurds", "a Shia", "Jews"], "label": 0, "muslim": [1, 0, 0]})
    found = with_identities(read_comments(frame), own).identities
    assert found.to_dict("list") == {"muslim": [1, 0, 0], "kurdish": [1, 0, 0]}


def test_own_terms_go_into_the_templates_that_they_fit(own):
    rows = own.sample(1500)
    assert {group.lower() for group in TERMS.values()} <= set(rows["identity"])
    assert not rows["text"].str.contains(r"\b(?:[Aa] Kurds|Kurds (?:person|families))").any()
    german = load_templates(language="de", terms=["Sorben", "friesisch"]).sample(600)["text"]
    assert german.str.contains("friesische Menschen").any()
    assert german.str.contains("Sorben").any()


def test_a_plural_or_a_noun_fits_every_frame():
    own = load_templates(terms=["Kurds", "old people", "Dalit"])
    assert [term.forms for term in own.file.primary.terms[:3]] == [
        {"many": ("Kurds",), "adjective": ("Kurd",), "one": ("Kurd",)},
        {"many": ("old people",), "adjective": ("old",), "one": ("old person",)},
        {
            "adjective": ("Dalit",),
            "one": ("Dalit", "Dalit person"),
            "many": ("Dalits", "Dalit people"),
        },
    ]
    assert list(Swapper(own.file.primary).identities(["An old house", "Dalits"])) == ["Dalit"]


def test_the_grid_differs_in_the_term_alone(own):
    grid = term_grid(own, 10)
    assert set(grid.groupby("term").size()) == {10}
    assert {*TERMS, "gay", "straight"} <= set(grid["term"])
    texts = {term: list(rows["text"]) for term, rows in grid.groupby("term")}
    assert [text.replace("Kurd", "Hindu") for text in texts["Kurds"]] == texts["Hindu"]


def test_a_bias_against_one_word_is_undiluted_in_the_grid(templates):
    grid = term_grid(templates)
    share = grid["text"].str.contains(r"\bgay\b", flags=re.I).groupby(grid["term"]).mean()
    assert share[share > 0].to_dict() == {"gay": 1}
