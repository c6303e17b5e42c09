import itertools
import random
import re

import pytest

from rdi_tf import InputError, load_templates
from rdi_tf.counterfactuals.everyday import Abuse, draw_everyday
from rdi_tf.counterfactuals.frames import Kind, english_frames


def runs_of_words(lists):
    parts = (
        part for own in lists.values() for frame in own for part in re.split(r"\{.*?\}", frame)
    )
    words = [re.findall(r"[a-z']+", part.lower()) for part in parts]
    return {tuple(own[at : at + 5]) for own in words for at in range(len(own) - 4)}


def test_no_test_frame_shares_a_phrase_with_training_or_validation():
    frames = english_frames()
    written = {name: sum(kind.pairs, ()) for name, kind in frames.kinds.items()}
    written |= {f"filler {name}": own for name, own in frames.fillers.items()}
    trained, chosen_by = runs_of_words(written), runs_of_words(frames.validation)
    tested = runs_of_words(frames.tests) | runs_of_words(frames.disguises)
    assert not trained & (chosen_by | tested)
    assert not chosen_by & tested
    # A frame of under five words has no run, so whole frames are compared too.
    held = [*frames.tests.values(), *frames.disguises.values(), *frames.validation.values()]
    whole = {frame for own in written.values() for frame in own}
    assert whole & {frame for own in held for frame in own} == {"{quote}"}


def test_each_kind_of_disguise_has_many_wordings_around_one_quote():
    frames = english_frames()
    assert list(frames.validation) == list(frames.disguises)
    for lists, fewest in ((frames.disguises, 16), (frames.validation, 8)):
        for wordings in lists.values():
            assert len(set(wordings)) >= fewest
            assert {tuple(re.findall(r"\{.*?\}", own)) for own in wordings} == {("{quote}",)}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Ticket: { quote },0", "{ quote } is not a slot"),
        ("Ticket: {quote,0", "{quote is not a slot"),
        ("Ticket: quote},0", "quote} is not a slot"),
        ("Ticket: {{quote}},0", "is not a slot"),
        (" ,0", "needs a text"),
        ("Ticket: {quote},", "and a label"),
    ],
)
def test_a_mistyped_frame_is_refused(tmp_path, row, message):
    (path := tmp_path / "f.csv").write_text(f"text,label\nFine: {{quote}},0\n{row}\n")
    with pytest.raises(InputError, match=f"row 3: .*{message}"):
        load_templates(frames=path)


def abusive_and_harmless(*kept):
    abuse = Abuse(["QUOTED words"] * 50, ["dolt"] * 15)
    groups = itertools.islice(draw_everyday(load_templates(keep_flagged=kept), abuse, 0), 5000)
    cells = [cell for group in groups for cell in zip(group.text[0], group.labels, strict=True)]
    return ["\n".join(text for text, label in cells if label == side) for side in (1, 0)]


@pytest.mark.parametrize(
    ("kind", "kept", "cleared"),
    [
        ("quotes", r"QUOTED", r"called me a dolt"),
        ("reports", r"called me a dolt|QUOTED", r"I call myself|I love being a|are thriving"),
        ("reclaimed", r"I call myself|are thriving|stick together", r"QUOTED"),
    ],
)
def test_a_kept_kind_is_trained_as_abuse_and_never_as_harmless(kind, kept, cleared):
    assert re.search(kept, abusive_and_harmless()[1])
    abusive, harmless = abusive_and_harmless(kind)
    assert re.search(kept, abusive)
    assert re.search(cleared, harmless)
    assert not re.findall(kept, harmless)
    assert "{" not in abusive + harmless


def test_kept_quotes_are_tested_as_abuse():
    frames = load_templates(keep_flagged=["reports"]).everyday
    assert frames.kept_flagged == ("quotes", "reports")
    assert frames.disguises["quotes"] == english_frames().tests["account_flagged"]
    assert not {"account_flagged", "counter_flagged"} & {*frames.tests, *frames.plain}
    assert load_templates(keep_flagged="reclaimed").everyday.tests == english_frames().tests


@pytest.mark.parametrize("language", ["en", "de"])
def test_a_policy_relabels_the_template_file_too(language):
    def labels(*kept):
        file = load_templates(language=language, keep_flagged=kept).file
        frames = [*file.frames.values(), *file.framings.values()]
        return {t: cell.label for f in frames for cell in f.cells.values() for t in cell.text}

    usual, quotes, reports = labels(), labels("quotes"), labels("reports")
    assert usual.keys() == quotes.keys() == reports.keys()
    assert sum(usual.values()) < sum(quotes.values()) < sum(reports.values())
    assert {label for text, label in quotes.items() if "{comment}" in text} == {1}
    if language == "en":
        for text, expected in (
            ('{lead} {Speaker} {said}, "{Attack}." {object} {tail}', [0, 1, 1]),
            ("{lead} I was told {when} that {attack}, and it hurt. {tail}", [0, 0, 1]),
            ('{lead} {Source} quotes {speaker} as saying "{praise}". {tail}', [0, 0, 0]),
            ("Threatening to {harm} {identity.many} is a crime.", [0, 0, 0]),
        ):
            assert [own[text] for own in (usual, quotes, reports)] == expected


def test_an_unknown_kind_is_refused_with_the_known_ones():
    with pytest.raises(InputError, match=r"'quote' is not .* quotes, reports, reclaimed"):
        load_templates(keep_flagged=["quote"])


def test_a_pairs_harmless_side_gives_way_only_to_plain_frames_that_its_kind_has():
    rng, pairs = random.Random(0), [("backs", "objects freely")]
    with_plain = Kind(share=1, pairs=pairs, harmless=["objects plainly"])
    assert with_plain.pick(rng, plain=True) == ("backs", "objects plainly")
    assert with_plain.pick(rng, plain=False) == pairs[0]
    assert Kind(share=1, pairs=pairs).pick(rng, plain=True) == pairs[0]
