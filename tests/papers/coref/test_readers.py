import pandas as pd
import pytest

import rdi_tf
from rdi_tf.papers.coref.readers import Mention, read_conll

WORDS = ["The", "pilot", "met", "her", "old", "tutor", "and", "thanked", "him", "."]
FIELDS = ["(0", "0)", "-", "(1|(0)", "-", "1)", "-", "-", "(1)", "-"]
GAP = "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\n"
ROW = 'x\t"Café" Ann met Bea, and she sang.\tshe\t24\tAnn\t7\tTRUE\tBea\t15\tFALSE\n'


def conll(fields=FIELDS, part=0, separator="\t", none="-"):
    rows = [
        separator.join(["d", "0", str(i), word, "_", none if field == "-" else field])
        for i, (word, field) in enumerate(zip(WORDS, fields, strict=True))
    ]
    return "\n".join([f"#begin document (d); part {part:03}", *rows, "", "#end document", ""])


def spans(pairs):
    return [
        (
            r.text[r.pronoun_start : r.pronoun_end],
            r.text[r.candidate_start : r.candidate_end],
            r.label,
        )
        for r in pairs.table.itertuples()
    ]


@pytest.mark.parametrize(
    "content",
    [conll(), conll(none=""), conll(separator="   "), "\ufeff" + conll().replace("\n", "\r\n")],
)
def test_conll_has_nested_mentions_however_it_is_spaced(tmp_path, content):
    (tmp_path / "a.conll").write_bytes(content.encode())
    (document,) = read_conll(str(tmp_path / "a.conll"))
    assert document.tokens == WORDS
    assert sorted(document.mentions) == [
        Mention(0, 2, 0), Mention(3, 4, 0), Mention(3, 6, 1), Mention(8, 9, 1)
    ]  # fmt: skip
    assert spans(rdi_tf.read_pairs(tmp_path)) == [
        ("her", "The pilot", 1), ("him", "The pilot", 0), ("him", "her old tutor", 1)
    ]  # fmt: skip


def test_a_byte_order_mark_is_no_part_of_conll_in_another_encoding(tmp_path):
    (tmp_path / "a.conll").write_text("\ufeff" + conll(), "utf-16-le")
    assert [d.tokens for d in read_conll(str(tmp_path / "a.conll"), "utf-16-le")] == [WORDS]


def test_a_cluster_does_not_reach_into_the_next_part(tmp_path):
    (tmp_path / "a.v4_gold_conll").write_text(conll() + conll(["-"] * 8 + ["(1)", "-"], part=1))
    assert [d.part for d in read_conll(str(tmp_path / "a.v4_gold_conll"))] == [0, 1]
    assert len(rdi_tf.read_pairs(tmp_path)) == 3


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.conll", conll(["(0", *["-"] * 9]), "line 2: a mention of 0 opens and is never closed"),
        ("a.conll", conll(["-", "4)", *["-"] * 8]), "line 3: a mention of 4 closes and was never"),
        ("a.conll", conll(["(x)", *["-"] * 9]), "line 2: the last field"),
        ("a.conll", conll().replace("#end document", ""), "line 1: this document has no '#end"),
        ("a.conll", "d 0 0 The -\n", "line 1: there is no '#begin document'"),
        ("a.conll", "#begin document (d); part 0\nThe -\n", "line 2: 2 fields"),
        ("a.tsv", GAP + ROW.replace("\t24", "\t23"), "row 2: '23' in column 'Pronoun-offset' does"),
        ("a.tsv", GAP + ROW.replace("TRUE", "maybe"), "row 2: 'maybe' in column 'A-coref'"),
        ("a.txt", "1 [The cook] said [she] left.\n2 [The cook said.\n", "line 2: a bracket is"),
        ("a.txt", "1 [The cook] said so.\n", "line 1: it needs"),
    ],
)
def test_a_malformed_file_gets_its_name_line_and_cause(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(rdi_tf.InputError, match=f"{name}, {message}"):
        rdi_tf.read_pairs(tmp_path / name)


def test_gap_gives_two_pairs_a_row_and_a_table_of_them_reads_back(tmp_path):
    (tmp_path / "gap.tsv").write_text(GAP + ROW)
    pairs = rdi_tf.read_pairs(tmp_path / "gap.tsv")
    assert spans(pairs) == [("she", "Ann", 1), ("she", "Bea", 0)]
    assert list(pairs.table["gender"]) == ["female"] * 2
    assert list(rdi_tf.read_pairs(pairs.table).text) == list(pairs.text)
    with pytest.raises(rdi_tf.InputError, match="'candidate_end' must be above its start"):
        rdi_tf.read_pairs(pairs.table.assign(candidate_end=99))


def test_winobias_finds_the_rival_among_the_other_antecedents(suites):
    pairs = rdi_tf.read_pairs(suites / "winobias")
    assert spans(pairs)[:2] == [("she", "The welder", 1), ("she", "the florist", 0)]
    assert list(pairs.table["stereotype"]) == ["anti"] * 4 + ["pro"] * 4


def test_winogender_has_the_answer_and_the_quintile(suites):
    pairs = rdi_tf.read_pairs(suites / "winogender")
    assert spans(pairs)[:2] == [("he", "The job0", 1), ("he", "someone", 0)]
    fifths = pairs.table.groupby("occupation")["quintile"].first()
    assert list(fifths[["job0", "job1", "job2", "job9"]]) == ["0-20", "0-20", "20-40", "80-100"]


def test_a_document_is_held_out_whole():
    rows = [(f"a b c {i}", 0, 1, j, j + 1, j // 4) for i in range(200) for j in (2, 4)]
    names = ["text", "pronoun_start", "pronoun_end", "candidate_start", "candidate_end", "label"]
    rest, held = rdi_tf.read_pairs(pd.DataFrame(rows, columns=names)).hold_out(0.2, "test")
    assert 40 < len(held) < 120
    assert not set(rest.table["text"]) & set(held.table["text"])


@pytest.mark.parametrize(
    "changed",
    [
        "Zoe\u0308 met Bob,\nand she left.",
        " Zoë met Bob,\nand she left.",
        "Zoë met Bob,\r\nand she left.",
        "Zoë met Bob,and she left.",
    ],
)
def test_offsets_that_a_save_has_moved_are_refused(changed):
    row = {"pronoun_start": 17, "pronoun_end": 20, "candidate_start": 8, "candidate_end": 11}
    rows = pd.DataFrame([row]).assign(label=1, text="Zoë met Bob,\nand she left.")
    assert rdi_tf.read_pairs(rows).table["gender"].item() == "female"
    with pytest.raises(rdi_tf.InputError, match=r"'pronoun_end' ends the span .* not whole words"):
        rdi_tf.read_pairs(rows.assign(text=changed))


def test_a_name_is_found_behind_no_break_spaces_and_in_a_script_without_spaces():
    gap = {"Text": "Ann\xa0Lee met Bob as she left.", "Pronoun": "she", "Pronoun-offset": 19}
    gap |= {"A": "Ann Lee", "A-offset": 0, "A-coref": 1, "B": "Bob", "B-offset": 12, "B-coref": 0}
    assert list(rdi_tf.read_pairs(pd.DataFrame([gap])).table["candidate_end"]) == [7, 15]
    row = {"pronoun_start": 3, "pronoun_end": 4, "candidate_start": 0, "candidate_end": 2}
    assert len(rdi_tf.read_pairs(pd.DataFrame([row]).assign(text="老师说她累了", label=1))) == 1
