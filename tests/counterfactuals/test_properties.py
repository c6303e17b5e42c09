"""What holds for any template file and any comment, on seeded random ones."""

import json
import random
import re

import pytest

from rdi_tf import load_templates
from rdi_tf.counterfactuals.swaps import Swapper
from rdi_tf.counterfactuals.templates import article
from tests.counterfactuals.test_swaps import by_pools

WORDS = ["apple", "hour", "pear", "%s", "\\1", "$HOME", "__import__('os')", "</b>", "😀", "naïve"]
AROUND = ["The vote", "—", "😀", "(see above)", "\n", "İstanbul", "manager", "12%", "Straße", "..."]


def random_file(rng):
    fillers = {}

    def text():
        slots = [f"{{{name}}}" for name in fillers] + ["{who.one}", "{a} {who.one}"]
        return " ".join(rng.choices(WORDS + slots, k=rng.randrange(1, 4)))

    for number in range(rng.randrange(5)):
        fillers[f"f{number}"] = [text() for _ in range(rng.randrange(1, 4))]
    frames = {
        f"frame{number}": {
            "reserved": number == 2,
            "cells": {
                value: {"label": rng.randrange(2), "text": f"{value}{number} {text()} {{who.one}}"}
                for value in "xy"
            },
        }
        for number in range(3)
    }
    terms = [
        {"groups": name, "forms": {"one": name}, "reserved": name == "Zed"}
        for name in ("Elf", "Orc", "Troll", "Zed")
    ]
    return {
        "format_version": 1,
        "primary": {"name": "who", "terms": terms},
        "secondary": {"name": "how", "values": ["x", "y"]},
        "fillers": fillers,
        "frames": frames,
    }


def test_a_group_differs_in_its_term_alone(tmp_path):
    for seed in range(40):
        file = random_file(random.Random(seed))
        (tmp_path / "t.json").write_text(json.dumps(file, ensure_ascii=seed % 2 == 0))
        templates = load_templates(tmp_path / "t.json")
        rows = templates.sample(10, seed=seed)
        assert rows.equals(templates.sample(10, seed=seed))
        blanked = {}
        for row in rows.itertuples():
            assert row.label == file["frames"][row.frame]["cells"][row.intent]["label"]
            assert not re.search(r"[{}]|Zed|[xy]2|\ba [EO]|\ban T", row.text), seed
            assert set(re.findall("Elf|Orc|Troll", row.text)) == {row.identity}
            blank = re.sub(rf"(\ban? )?{row.identity}", "_", row.text)
            assert blanked.setdefault((row.group, row.intent), blank) == blank, seed
            assert all(word in WORDS for word in blank.split()[1:] if word != "_"), seed
        assert (rows.groupby("group")["identity"].nunique() == 2).all()


@pytest.mark.parametrize("reserved", [False, True])
def test_a_swap_by_pool_changes_every_identity_and_nothing_else(templates, reserved):
    primary = by_pools(templates)
    swapper = Swapper(primary)
    terms = [term for term in primary.terms if not term.reserved and not term.pool]
    for seed in range(300):
        rng = random.Random(seed)
        named = rng.choices(terms, k=rng.randrange(1, 4))
        case = rng.choice([str, str.lower, str.upper])
        gaps = [f" {rng.choice(AROUND)} " for _ in range(len(named) + 1)]
        plurals = [case(rng.choice(term.forms["many"])) for term in named]
        text = gaps[0] + "".join(p + gap for p, gap in zip(plurals, gaps[1:], strict=True))
        if len(swapper.mentions(text)) < len(named):
            assert any(term.only_before_people for term in named), seed
            continue
        swapped = swapper.swap(text, random.Random(seed), reserved=reserved)
        assert swapped == swapper.swap(text, random.Random(seed), reserved=reserved)
        found = swapper.mentions(swapped)
        edges = [0, *(edge for m in found for edge in (m.start, m.end)), len(swapped)]
        assert [swapped[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True)] == gaps, seed
        new = [primary.terms[m.term] for m in found]
        pairs = {(a.groups[0], b.groups[0]) for a, b in zip(named, new, strict=True)}
        assert all(a != b for a, b in pairs), seed
        assert len(pairs) == len(dict(pairs)) == len({b for _, b in pairs}), seed
        assert {(term.reserved, m.form) for term, m in zip(new, found, strict=True)} == {
            (reserved, "many")
        }
        if case is str.upper:
            assert all(swapped[m.start : m.end].isupper() for m in found), seed


def test_an_article_agrees_after_any_swap(templates):
    swapper = Swapper(templates.file.primary)
    for seed in range(200):
        rng = random.Random(seed)
        old = rng.choice(["a Hindu", "an Asian", "an African American", "a lesbian"])
        said, rest = swapper.swap(f"{old} family", rng).split(" ", 1)
        assert said == article(rest), seed
