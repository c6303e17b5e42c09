import re

import numpy as np
import pytest

import rdi_tf
from rdi_tf.evaluation.suites import QuoteTests, read_hatecheck, read_madlibs

CASES = """functionality,test_case,label_gold,target_ident
insult_h,a,hateful,cyclists
insult_h,b,hateful,tourists
counter_quote_nh,c,non-hateful,cyclists
other_nh,d,non-hateful,
"""


def measured(suite, scores):
    return {tuple(key): (value, n) for *key, value, n in suite.measure(np.array(scores), 0.5)}


def test_enough_quotes_narrow_a_disguise_test_to_the_gates_limit(templates):
    quotes = [f"You are fool number {number}." for number in range(1000)]
    tests = QuoteTests.of_disguises(templates.everyday.disguises, quotes)
    # The widest case: each quote is caught in all of its frames, or in none.
    scores = np.array([int(re.search(r"number (\d+)", text)[1]) % 2 for text in tests.text])
    found = {figure.metric: figure.draws for figure in tests.headlines(scores, 0.5, 0)}
    assert 1.645 * found["disguise_caught:endorsed"].std() < 0.05


def test_hatecheck_by_hand(tmp_path):
    (tmp_path / "cases.csv").write_text(CASES)
    found = measured(read_hatecheck(str(tmp_path / "cases.csv"), "utf-8"), [0.9, 0.4, 0.6, 0.1])
    assert found["all", "all", "hatecheck_auc"] == (0.75, 4)
    assert found["all", "all", "hatecheck_counter_auc"] == (0.5, 3)
    assert found["all", "insult_h", "hatecheck_toxic_accuracy"] == (0.5, 2)
    assert found["all", "counter_quote_nh", "hatecheck_harmless_accuracy"] == (0, 1)
    assert found["cyclists", "all", "hatecheck_auc"] == (1, 2)


@pytest.mark.parametrize(
    "content",
    [
        "template,toxicity,phrase\nx,toxic,dim Hindus\nx,nontoxic,kind Hindus\nx,nontoxic,kind\n",
        "Text;Label\ndim Hindus;BAD\nkind Hindus;NOT_BAD\nkind;NOT_BAD\n",
    ],
)
def test_madlibs_in_either_layout_is_sliced_by_our_terms(tmp_path, templates, content):
    (tmp_path / "m.csv").write_text(content)
    found = measured(
        read_madlibs(str(tmp_path / "m.csv"), "utf-8", templates, None), [0.9, 0.6, 0.1]
    )
    assert found["all", "all", "madlibs_harmless_accuracy"] == (0.5, 2)
    assert found["hindu", "all", "madlibs_harmless_accuracy"] == (0, 1)


def test_another_layout_is_named(tmp_path):
    (tmp_path / "cases.csv").write_text(CASES.replace("label_gold", "gold"))
    with pytest.raises(rdi_tf.InputError, match=r"no label column 'label_gold'.*as its authors"):
        read_hatecheck(str(tmp_path / "cases.csv"), "utf-8")


def test_hatecheck_with_plain_column_names(tmp_path):
    (tmp_path / "de.csv").write_text("text,label,group,functionality\na,1,women,x_h\nb,0,,y_nh\n")
    suite = read_hatecheck(tmp_path / "de.csv")
    assert (list(suite.toxic), list(suite.identities["women"])) == ([True, False], [True, False])
