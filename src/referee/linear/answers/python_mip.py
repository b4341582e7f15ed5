"""python-mip's .sol and .mst files: the columns that are not zero, each with its cost."""

from referee.linear.answer import Answer
from referee.linear.answers.sheet import Sheet


def read(sheet: Sheet) -> Answer:
    """The first line always says "Feasible" and, unless a caller supplies one, objective 0.0."""
    sheet.solver, sheet.digits = "python-mip", 17
    objective = sheet.expect("Feasible solution - objective")
    if objective != "0.0":
        sheet.put_objective(objective, 17)
    for line in sheet.rest():
        start, *numbers = line.rsplit(None, 2)
        named = start.split(None, 1)
        if len(numbers) != 2 or len(named) != 2 or not named[0].isdigit():
            raise sheet.malformed("expected an index, a name, a value and a cost")
        sheet.put(sheet.column(named[1]), numbers[0])
    return sheet.answer()
