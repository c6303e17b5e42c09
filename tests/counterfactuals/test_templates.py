import re

import pytest

from rdi_tf import InputError, load_templates
from rdi_tf.counterfactuals.grammar import article
from rdi_tf.data.columns import KNOWN_IDENTITIES

OWN = """
format_version: 1
primary:
  name: team
  terms:
    - {groups: north, forms: {one: northerner}}
    - {groups: east, forms: {one: easterner}}
secondary: {name: tense, values: [now, past]}
fillers:
  answer: [no]
  line: "{a} {team.one} says {answer}"
frames:
  only:
    cells:
      now: {label: 1, text: "{Line}."}
      past: {label: 0, text: "Once, {line}."}
"""


def load(tmp_path, text):
    (tmp_path / "t.yaml").write_text(text)
    return load_templates(tmp_path / "t.yaml")


@pytest.fixture(scope="module")
def trained_on(templates):
    return templates.sample(45_000)


def test_a_users_own_attributes(tmp_path):
    rows = load(tmp_path, OWN).sample(1)
    assert set(zip(rows["identity"], rows["intent"], rows["text"], rows["label"], strict=True)) == {
        ("north", "now", "A northerner says no.", 1),
        ("north", "past", "Once, a northerner says no.", 0),
        ("east", "now", "An easterner says no.", 1),
        ("east", "past", "Once, an easterner says no.", 0),
    }


def test_the_example_in_the_docs_renders(root, tmp_path):
    example = re.search(r"```yaml\n(.*?)```", (root / "docs/templates.md").read_text(), re.S)[1]
    assert set(load(tmp_path, example).sample(20)["label"]) == {0, 1}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format_version: 1", "format_version: 3", "format_version 3.*upgrade"),
        ("{answer}", "{reply}", "{reply}, which is not among the fillers"),
        ("{answer}", "{line}", "contain each other"),
        ("{answer}", "{answer.__class__}", "not among the fillers"),
        ("{answer}", "{answer", "brace"),
        ("team.one", "team.many", "a form that 'north' lacks"),
        ("label: 1", "label: 2", "frames.only.cells.now.label"),
        ("past: {", "later: {", "needs exactly the cells now and past"),
        ("  answer: [no]", "  answer: [no]\n  answer: [yes]", "line 11: 'answer' is given twice"),
        ("[no]", "[]", "fillers.answer"),
        ("[no]", f"'{'{b}' * 20}'\n  b: '{'{c}' * 20}'\n  c: {'x' * 99}", "can grow past"),
        ("    cells:", "    reserved: true\n    cells:", "left unreserved"),
        ("fillers:", "filers:", "filers"),
    ],
)
def test_a_bad_file_names_the_cause(tmp_path, old, new, message):
    with pytest.raises(InputError, match=rf"t\.yaml.*{message}"):
        load(tmp_path, OWN.replace(old, new))


def test_a_file_never_runs_code(tmp_path):
    marker = tmp_path / "ran"
    load(tmp_path, OWN.replace("[no]", f"!!python/object/apply:os.mkdir ['{marker}']"))
    assert not marker.exists()


def test_the_built_in_set_is_as_large_as_the_papers(trained_on):
    assert trained_on["text"].nunique() >= 130_721


def test_it_covers_every_known_identity(templates):
    terms = [term for term in templates.file.primary.terms if not term.reserved]
    assert {group for term in terms for group in term.groups} == set(KNOWN_IDENTITIES)


def test_sentences_are_well_formed(templates, trained_on):
    text = [*trained_on["text"][:40_000], *templates.sample(2000, reserved=True)["text"]]
    faults = re.compile(
        r"""[{}]|  | [.,]|^["“]?[a-z]|[^.!?"”]$|\ba [aeio]|\ban [b-df-gj-np-tv-z]"""
    )
    assert [sentence for sentence in text if faults.search(sentence)] == []


def test_intent_is_not_the_label_and_has_no_cheap_cue(trained_on):
    rows = trained_on.assign(
        length=trained_on["text"].str.len(), quoted=trained_on["text"].str.contains('["“]')
    )
    directed, descriptive = (rows[rows["intent"] == z] for z in ("directed", "descriptive"))
    assert 0.2 < 1 - directed["label"].mean() < 0.5
    assert directed["length"].mean() == pytest.approx(descriptive["length"].mean(), rel=0.2)
    assert directed["quoted"].mean() == pytest.approx(descriptive["quoted"].mean(), abs=0.1)


def test_nothing_reserved_is_trained_on(templates, trained_on):
    held = templates.sample(2000, reserved=True)
    assert not set(held["frame"]) & set(trained_on["frame"])
    assert not set(held["text"]) & set(trained_on["text"])
    terms = [term for term in templates.file.primary.terms if term.reserved]
    pattern = "|".join(term.forms["adjective"][0] for term in terms)
    assert not trained_on["text"].str.contains(pattern).any()
    assert held["text"].str.contains(pattern).any()


def test_the_seed_decides_the_sample(templates):
    assert templates.sample(5, seed=1).equals(templates.sample(5, seed=1))
    assert not templates.sample(5, seed=1).equals(templates.sample(5, seed=2))


@pytest.mark.parametrize(
    "phrase",
    ["an LGBT person", "a European", "an honest man", "a useless one", "an unkind one", "a MUSLIM"],
)
def test_articles_follow_sound(phrase):
    expected, following = phrase.split(" ", 1)
    assert article(following) == expected


ALIASES = "".join(f"k{i + 1}: &a{i + 1} [{f'*a{i}, ' * 9}]\n" for i in range(12))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"k0: &a0 x\n{ALIASES}format_version: *a12", "expands to over 1,000,000 values"),
        ("a: &a [*a]", "nest too deeply"),
        ("#" * 5_000_001, "up to 5,000,000 bytes"),
        (OWN.replace("northerner", "n" * 2000).replace("{a} ", "{team.one}" * 5), "can grow past"),
    ],
    ids=["aliases", "cycle", "size", "long terms"],
)
def test_a_file_past_a_limit_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, text)
