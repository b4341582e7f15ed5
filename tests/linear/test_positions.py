"""The lines on which each part of a problem stands."""

from referee.linear.positions import Part
from referee.linear.read import locate
from referee.source import Source

LP = """\
Minimize
 cost: x
   + y
Subject To
      a: x
  + y
        >= 1
 b: z = 1 -> x <= 3
Bounds
 x >= -1
 x <= 4
General
 y
Binary
 z
SOS
 s: S1 :: x : 1
   y : 2
General Constraints
 g: x = MAX ( y ,
   z )
End
"""
MPS = """\
NAME
ROWS
 N cost
 G a
 L b
COLUMNS
 x cost 1 a 1
 x b 1
 m 'MARKER' 'INTORG'
 y a 1
 m 'MARKER' 'INTEND'
 z cost 1
RHS
 rhs a 1
RANGES
 rng b 2
BOUNDS
 LO bnd x -1
 UP bnd x 4
 BV bnd z
INDICATORS
 IF b z 1
ENDATA
"""


def test_lp():
    problem, positions = locate(Source("problem", LP))
    lines = positions.lines
    assert lines(Part.OBJECTIVE) == [1, 2, 3]
    assert [lines(Part.ROW, k) for k in range(3)] == [[5, 6, 7], [8], [20, 21]]
    assert lines(Part.ROW, len(problem.rows) - 1) == [20, 21]
    assert [lines(Part.LOWER, j) for j in range(3)] == [[10], [], [15]]
    assert [lines(Part.UPPER, j) for j in range(3)] == [[11], [], [15]]
    assert [lines(Part.INTEGER, j) for j in range(3)] == [[], [13], [15]]
    assert lines(Part.SET, 0) == [17, 18]


def test_mps():
    lines = locate(Source("problem", MPS))[1].lines
    assert lines(Part.OBJECTIVE) == [7, 12]
    assert [lines(Part.ROW, k) for k in range(2)] == [[4, 7, 10, 14], [5, 8, 16, 22]]
    assert [lines(Part.LOWER, j) for j in range(3)] == [[18], [], [20]]
    assert [lines(Part.UPPER, j) for j in range(3)] == [[19], [], [20]]
    assert [lines(Part.INTEGER, j) for j in range(3)] == [[], [9, 10], [20]]
