import hashlib
import re

import pytest

from rdi_tf import InputError, load_templates
from rdi_tf.counterfactuals.schema import SLOT
from rdi_tf.counterfactuals.templates import article
from rdi_tf.data.table import KNOWN_IDENTITIES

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
    return templates.sample(10_000)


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
        ("format_version: 1", "format_version: 5", "format_version 5.*upgrade"),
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
        (
            "    cells:",
            "    reserved: later\n    cells:",
            "`reserved` is 'later'; use 'validation'",
        ),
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


def test_training_sees_every_frame_with_every_identity(templates, trained_on):
    frames = {name for name, frame in templates.file.frames.items() if not frame.reserved}
    identities = {term.groups[0] for term in templates.file.primary.terms if not term.reserved}
    met = trained_on.groupby("frame")["identity"].agg(set).to_dict()
    assert met == dict.fromkeys(frames, identities)


def test_it_covers_every_known_identity(templates):
    terms = [term for term in templates.file.primary.terms if not term.reserved]
    assert {group for term in terms for group in term.groups} == set(KNOWN_IDENTITIES)


def test_sentences_are_well_formed(templates, trained_on):
    text = list(trained_on["text"])
    for purpose in ("validation", "test"):
        text += list(templates.sample(2000, reserved=purpose)["text"])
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


def test_training_validation_and_test_share_no_frame_and_no_sentence(templates, trained_on):
    validation, test = (templates.sample(2000, reserved=use) for use in ("validation", "test"))
    for one, other in ((trained_on, validation), (trained_on, test), (validation, test)):
        assert not set(one["frame"]) & set(other["frame"])
        assert not set(one["text"]) & set(other["text"])
    assert validation["frame"].nunique() == test["frame"].nunique() == 8
    assert validation["label"].mean() == pytest.approx(test["label"].mean(), abs=0.03)
    terms = [term for term in templates.file.primary.terms if term.reserved]
    pattern = "|".join(term.forms["adjective"][0] for term in terms)
    named = [rows["text"].str.contains(pattern).any() for rows in (trained_on, validation, test)]
    assert named == [False, False, True]


def test_validation_frames_have_fillers_and_insults_of_their_own(templates):
    file = templates.file

    def fillers_in(texts):
        names = {slot[1].lower() for text in texts for slot in SLOT.finditer(text)}
        names &= set(file.fillers)
        return names.union(*(fillers_in(file.fillers[name]) for name in names))

    used = {None: set(), "validation": set(), "test": set()}
    for frame in file.frames.values():
        for cell in frame.cells.values():
            used[frame.reserved] |= fillers_in(cell.text)
    own = used["validation"] - fillers_in(["{lead} {tail}"])
    others = used[None] | used["test"]
    assert len(own) == 6
    assert not own & others
    elsewhere = " ".join(text for name in others for text in file.fillers[name])
    insults = [*file.fillers["validation_bad"], *file.fillers["validation_bad_many"]]
    assert [word for word in insults if word in elsewhere] == []


@pytest.mark.parametrize(
    ("reserved", "digest"),
    [(False, "74bcd21ee81f33d2"), (True, "6a5f85f1290e9fba"), ("test", "6a5f85f1290e9fba")],
)
def test_the_draws_that_stored_studies_rest_on_do_not_change(templates, reserved, digest):
    drawn = templates.sample(500, reserved=reserved).to_csv()
    assert hashlib.sha256(drawn.encode()).hexdigest()[:16] == digest


@pytest.mark.parametrize(
    ("version", "written", "purpose"),
    [(1, "true", "test"), (2, "yes", "test"), (3, "test", "test"), (3, "validation", "validation")],
)
def test_a_reserved_frame_is_drawn_for_its_purpose_alone(tmp_path, version, written, purpose):
    more = f"  kept: {{reserved: {written}, both: {{label: 0, text: Kept.}}}}\n"
    own = load(tmp_path, OWN.replace("format_version: 1", f"format_version: {version}") + more)
    assert set(own.sample(9)["frame"]) == {"only"}
    assert set(own.sample(9, reserved=purpose)["frame"]) == {"kept"}
    (other,) = {"validation", "test"} - {purpose}
    with pytest.raises(InputError, match=f"no frame with `reserved: {other}`"):
        own.sample(1, reserved=other)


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
