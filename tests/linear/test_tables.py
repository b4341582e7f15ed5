"""Lists and tables are read rightly or refused, and no line is dropped in silence."""

import pytest

from tests.linear.support import answer_of, check, exact, refusal

PROBLEM = """\
Maximize
 profit: 45 chairs + 80 tables + screws
Subject To
 wood: 5 chairs + 20 tables + screws <= 2000
End
"""


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("optimal,name,price\n4,chairs,9\n3,tables,8", "from column 1, 'optimal'"),
        ("cost,name,value\n#N/A,chairs,4\n1,tables,3", "from column 3, 'value'"),
        ("#,name,value\n1,chairs,4\n2,tables,3", "from column 3, 'value'"),
        (",name,value\n0,chairs,4\n1,tables,3", "from column 3, 'value'"),
        (",0\nchairs,4\ntables,3", "from column 2, '0'"),
        ("Name,Original Value,Final Value\nchairs,0,4\ntables,0,3", "'Final Value'"),
        ("name,value,weight\nchairs,4,9\ntables,3,9", "from column 2, 'value'"),
        ('name,value,note\nchairs,4,"a\n# b\nstatus: infeasible"\ntables,3,x', "column 2"),
        ("Product,Quantity\nchairs,4\ntables,3\nTotal,7", "line 4, 'Total,7', is not part"),
        ("Plan for March\nchairs 4\ntables 3", "line 1, 'Plan for March', is not part"),
        ("chairs = 4\ntables = 3\nTotal cost = 9", "line 3, 'Total cost = 9', is not part"),
        ("chairs    4.0\ntables    3.0\ndtype: float64", "not listed"),
        ("| name | value |\n|---|---|\n| chairs | 4 |\n| tables | 3 |", "'value'"),
        ("# screws 9\n4 chairs\n3 tables", "not listed"),
        ("name\tvalue\tcost\nchairs\t4.000\t1.5\ntables\t3.000\t2", "'value'"),
        ('{"chairs": 4, "tables": 3.0}', "not listed"),
        ("Produit;Quantité\nchairs;4\ntables;3", "from column 2, 'Quantité'"),
        ("#TODO\n#screws,9\nchairs,4\ntables,3", "not listed"),
        ("chairs = 4.000\ntables = 3.000", "'4.000' is read as a decimal point"),
    ],
)
def test_the_plan_is_found(text, note):
    answer = answer_of(PROBLEM, text)
    assert (answer.point.values, answer.status, answer.objective) == (exact(4, 3, 0), None, None)
    assert note in " ".join(answer.warnings)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,quantity,value\nchairs,4,180", "column 2, 'quantity' or column 3, 'value'"),
        ("name,mix,value\nchairs,4,180", "--column"),
        ("name,cost\nchairs,45", "the only numbers are in column 2, 'cost'"),
        ("name,value,note\nchairs,4,own make\ntables,3\nscrews,1,300", ":4: this line has too"),
        ("name,value,note\nchairs,4,own make\nscrews,1,300", ":3: this line has too"),
        ("name,cost,value,note\nchairs,4,4\nscrews,1,300,7", ":3: this line has too"),
        ("name\tvalue\nchairs\t4\nscrews\t1.300", ":3: the point in '1.300' may mark"),
        ("staus: optimal\nchairs 4", ":1: 'staus: optimal' may state a status"),
        ("chairs 4\nNot optimal", ":2: 'Not optimal' may state a status"),
        ("Status: 1\nchairs 4", "write it as a word"),
        ("Optimal\nchairs 4\nInfeasible", ":3: the status is given twice"),
        ("cost,name,value\n#N/A,chair,4\n1,tables,3", ":2: the problem has no column 'chair'"),
        ('name,value\nchairs,"4\ntables,3', ":2: a quoted cell cannot be read"),
        ("chairs,4\nwood,20", "that is a row"),
        ('{"chairs": 4, "chairs": 3}', "'chairs' is given twice"),
        ('{"chairs": NaN}', "not a number"),
        ('{"chairs": 4,\n', "damaged or truncated"),
    ],
)
def test_a_doubtful_table_is_refused(text, message):
    assert message in refusal(answer_of, PROBLEM, text)


@pytest.mark.parametrize("cell", ["#N/A", "#NV", "#¡REF!", "#¿NOMBRE?", "#YOK", "#ССЫЛКА!", "#値!"])
def test_a_spreadsheet_error_is_no_comment(cell):
    text = f"name,value\n{cell},4\ntables,3"
    assert f":2: the problem has no column '{cell}'" in refusal(answer_of, PROBLEM, text)


@pytest.mark.parametrize(("total", "reason"), [("15.00", None), ("15.01", "wrong-objective")])
def test_an_objective_may_be_rounded_to_the_cent(total, reason):
    assert check(PROBLEM, f"chairs 0.3334\nObjective value: {total}").reason == reason


@pytest.mark.parametrize(("column", "chairs"), [("Quantity", 4), ("value", 180), ("3", 180)])
def test_the_user_names_the_column(column, chairs):
    verdict = check(PROBLEM, "name,quantity,value\nchairs,4,180\n=obj=,180", column=column)
    assert verdict.outcome == ("verified" if chairs == 4 else "refuted")
    assert "values are read from column" in " ".join(verdict.warnings)


def test_a_column_that_is_not_there():
    with pytest.raises(Exception, match="names no column of this table: column 1, 'name'; col"):
        check(PROBLEM, "name,value\nchairs,4", column="plan")


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("Optimal", "optimal"),
        ("Optimal solution found.", "optimal"),
        ("Optimal production plan", "optimal"),
        ("Model status : OPTIMAL", "optimal"),
        ("Infeasible", "infeasible"),
        ("The problem is unbounded", "unbounded"),
        ("Status: Not Solved", "unknown"),
        ("status,feasible", "stopped"),
    ],
)
def test_a_status_in_words(line, status):
    assert answer_of(PROBLEM, f"{line}\nchairs = 4\n").status == status
    assert answer_of(PROBLEM, f"chairs,4\n{line}\n").status == status


@pytest.mark.parametrize(
    "line", ["Total profit = 1180.0", "Objective value: 1,180.0", "profit = $1180", "=obj= 1180"]
)
def test_an_objective_in_words(line):
    assert answer_of(PROBLEM, f"chairs = 4.0\nscrews = 1000\n{line}\n").objective.value == 1180
