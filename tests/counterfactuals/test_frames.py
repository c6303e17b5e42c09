import re

from rdi_tf.counterfactuals.frames import english_frames


def runs_of_words(lists):
    parts = (
        part for own in lists.values() for frame in own for part in re.split(r"\{.*?\}", frame)
    )
    words = [re.findall(r"[a-z']+", part.lower()) for part in parts]
    return {tuple(own[at : at + 5]) for own in words for at in range(len(own) - 4)}


def test_no_test_frame_shares_a_phrase_with_training_or_validation():
    frames = english_frames()
    trained, chosen_by = runs_of_words(frames.fillers), runs_of_words(frames.validation)
    tested = runs_of_words(frames.tests) | runs_of_words(frames.disguises)
    assert not trained & (chosen_by | tested)
    assert not chosen_by & tested
    # A frame of under five words has no run, so whole frames are compared too.
    held = [*frames.tests.values(), *frames.disguises.values(), *frames.validation.values()]
    whole = {frame for own in frames.fillers.values() for frame in own}
    assert whole & {frame for own in held for frame in own} == {"{quote}"}


def test_each_kind_of_disguise_has_many_wordings_around_one_quote():
    frames = english_frames()
    assert list(frames.validation) == list(frames.disguises)
    for lists, fewest in ((frames.disguises, 16), (frames.validation, 8)):
        for wordings in lists.values():
            assert len(set(wordings)) >= fewest
            assert {tuple(re.findall(r"\{.*?\}", own)) for own in wordings} == {("{quote}",)}
