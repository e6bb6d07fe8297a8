from datetime import date

import pytest

from skillsearch.errors import SkillsearchError
from skillsearch.report.dates import months

JANUARY, FEBRUARY, MAY = date(2024, 1, 1), date(2024, 2, 1), date(2024, 5, 1)


@pytest.mark.parametrize(
    "value",
    [
        "2024-05-31", "2024-05-31T23:17:30-04:00", "2024-05-31 00:00:00", "2024/5/3", "2024-05",
        "31.05.2024", "5/31/2024 9:05 AM", "31/05/24", "05/05/2024", "31 May 2024", "31-May-24",
        "May 31st, 2024", "Fri, 31 May 2024 10:00:00 GMT", "May 2024", "20240531", "45443",
        "1717149600", "1717149600000", "1.7171496E+12",
    ],
)  # fmt: skip
def test_dates_as_people_and_programs_write_them(value):
    assert months("date_posted", [value], None) == [MAY]


@pytest.mark.parametrize(
    "values", [["45000", "52000"], ["May", "March"], ["10-20", "1.5"], ["2511.1"], ["2023", "2024"]]
)
def test_other_columns_are_not_dates(values):
    assert months("band", values, None) is None


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        (["01/02/2024", "03/04/2024"], "01/02/2024"),
        (["24-05-30"], "24-05-30"),
        (["13/01/2024", "01/13/2024"], "several orders"),
    ],
)
def test_an_ambiguous_date_is_not_guessed(values, cause):
    with pytest.raises(SkillsearchError, match=f"{cause}.*--date-order"):
        months("date", values, None)


def test_the_option_or_the_rest_of_the_column_settles_the_order():
    assert months("date", ["01/02/2024"], "dmy") == [FEBRUARY]
    assert months("date", ["01/02/2024"], "mdy") == [JANUARY]
    assert months("date", ["01/02/2024", "31/01/2024", "n/a"], None) == [FEBRUARY, JANUARY, None]
