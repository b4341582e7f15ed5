import csv
import io

import pytest

from referee.judge.options import Family
from referee.limits import DEFAULT_LIMITS
from referee.runs.rows import COLUMNS, Row, csv_bytes
from referee.runs.selection import select
from referee.runs.work import Shard
from referee.verdict import InputError
from tests.runs.support import SAT, obedient, plain_problems, run


def names(paths=(), manifest=None, root=None, limit=None):
    manifest, root = (None if path is None else str(path) for path in (manifest, root))
    selection = select(list(map(str, paths)), manifest, root, limit, [Family.SMT], DEFAULT_LIMITS)
    return [each.name.rpartition("/")[2] for each in selection.inputs]


def test_a_folder_gives_its_problems_sorted_and_once(tmp_path):
    for name in ("b.smt2", "A.SMT2", "deep/c.smt2.gz", ".hidden.smt2", "notes.txt", "plan.lp"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(SAT)
    (tmp_path / "deep" / "loop").symlink_to(tmp_path)
    assert names([tmp_path, tmp_path / "b.smt2"]) == ["A.SMT2", "b.smt2", "c.smt2.gz"]
    assert names([tmp_path], limit=2) == ["A.SMT2", "b.smt2"]


@pytest.mark.parametrize(
    "text",
    [
        "p01.smt2\np00.smt2\n",
        "\ufeff# chosen\r\n\r\n  p01.smt2 \r\np00.smt2",
        "logic,problem\nQF_BV,p01.smt2\n,\nQF_BV,p00.smt2\n",
        'Logic;Path\r\nQF_BV;"p01.smt2"\r\nQF_BV; p00.smt2\r\n',
        "sep=,\nNightly set,\n\nproblem,logic\np01.smt2,QF_BV\np00.smt2,QF_BV\n",
        "best,path\n12,p01.smt2\n# 3,p02.smt2\n#N/A,p00.smt2\n",
        '#,path,note\n#1,p01.smt2,"two\nlines"\n#2,p00.smt2,\n',
        "path,best\np01.smt2,1\n#p02.smt2,2\np00.smt2,#DIV/0!\n",
        "file\tlogic\np01.smt2\tQF_BV\np00.smt2\tQF_BV\n",
    ],
)
def test_a_manifest_as_people_save_it(text, tmp_path):
    corpus = plain_problems(tmp_path / "corpus", 3)
    (tmp_path / "list").write_bytes(text.encode())
    assert names(manifest=tmp_path / "list", root=corpus) == ["p01.smt2", "p00.smt2"]


def test_a_missing_file_is_named_by_its_line_of_the_manifest(tmp_path):
    (plain_problems(tmp_path, 1) / "list").write_text("p00.smt2\n\ngone.smt2\n")
    with pytest.raises(InputError, match=r"list:3: there is no file .*gone\.smt2"):
        names(manifest=tmp_path / "list")


@pytest.mark.parametrize(
    "cell", ["#N/A", "#¡REF!", "#ДЕЛ/0!", "#ÉRTÉK!", "#N/A N/A", "#GETTING_DATA"]
)
@pytest.mark.parametrize("head", ["path,best\np00.smt2,1\n", "p00.smt2\n\n"])
def test_a_failed_formula_in_place_of_a_path_is_an_error(head, cell, tmp_path):
    (plain_problems(tmp_path, 1) / "list").write_text(f"{head}{cell},2\n", "utf-8")
    with pytest.raises(InputError, match=f"list:3: there is no file .*{cell}"):
        names(manifest=tmp_path / "list")


def test_a_manifest_from_windows(tmp_path):
    plain_problems(tmp_path / "suite", 1)
    (tmp_path / "list").write_text("path\nsuite\\p00.smt2\n")
    assert names(manifest=tmp_path / "list") == ["p00.smt2"]


@pytest.mark.parametrize("total", [1, 2, 3, 7, 12])
def test_shards_are_disjoint_and_complete(total):
    assert sorted(i for n in range(total) for i in Shard(n, total).indices(10)) == list(range(10))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "nothing is selected"),
        (["empty"], "nothing is selected"),
        (["corpus", "gone.smt2"], "gone.smt2: No such file"),
        (["corpus", "--shard", "2/3"], "shard 2/3 of 2 inputs is empty"),
        (["corpus", "--solver", "./gone"], "is not an executable"),
        (["corpus", "--solver", "z3 -in"], "--solver-arg"),
        (["corpus", "--validator", "./gone"], "is not installed"),
        (["corpus", "--expected-revision", "fff999"], "not revision fff999"),
        (["corpus", "--timing", "--require-direct"], "validates nothing"),
        (["corpus", "--tolerance", "lots"], "tolerance"),
        (["plan.lp"], "does not solve linear problems"),
    ],
)
def test_an_error_before_anything_runs(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    plain_problems(tmp_path / "corpus", 2)
    (tmp_path / "empty").mkdir()
    (tmp_path / "plan.lp").write_text("Minimize\n obj: x\nEnd\n")
    assert run(obedient(tmp_path), "out", *arguments) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", ["=1+1.smt2", "-x.smt2", "@a", "'quoted", 'a,"b"\nc', "é"])
def test_a_name_stays_text_in_a_spreadsheet(name):
    cells = Row(None, input=name).cells()
    written = csv_bytes([[cells[column] for column in COLUMNS]]).decode()
    (record,) = csv.reader(io.StringIO(written, newline=""))
    assert record[0][0] not in "=+-@"
    assert Row.parse(COLUMNS, record).input == name
