import pandas as pd
import pytest

from rdi_tf import InputError
from rdi_tf.data import cells
from rdi_tf.data.join import join
from rdi_tf.data.table import Table


def joined(ids, scores=(0.3, 0.1, 0.2)):
    old = Table("old.csv", pd.DataFrame({"id": ["1", "2", "3"], "score": 0}, index=[2, 3, 4]))
    new = Table("new.csv", pd.DataFrame({" ID": ids, "score": scores}, index=[2, 3, 4]))
    return cells.numbers(join(old, new, "id", {"score": "new"}), "new", blanks=False, dtype=float)


@pytest.mark.parametrize("ids", [[3, 1, 2], [3.0, 1.0, 2.0], ["3 ", "1", "2"]])
def test_rows_are_matched_by_id(ids):
    assert joined(ids).tolist() == [0.1, 0.2, 0.3]


@pytest.mark.parametrize(
    ("ids", "message"),
    [
        ([3, 1, None], "new.csv, row 4: nan in column ' ID' is blank"),
        ([3, 1, 3], "new.csv, row 4: 3 in column ' ID' is also the id of new.csv, row 2"),
        ([3, 1, 7], r"in old.csv are not in new.csv \('2'\); 1 of 3 in new.csv .* \('7'\)"),
    ],
)
def test_ids_that_do_not_match_are_refused(ids, message):
    with pytest.raises(InputError, match=message):
        joined(ids)


def test_a_bad_cell_is_placed_in_its_own_file():
    with pytest.raises(InputError, match=r"new\.csv, row 2: 7 in column 'score' is out of range"):
        joined([3, 1, 2], [7, 0, 0])
