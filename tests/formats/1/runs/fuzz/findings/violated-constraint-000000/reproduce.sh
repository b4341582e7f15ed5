#!/bin/sh
cd "$(dirname "$0")/../.." && referee shrink findings/violated-constraint-000000/problem.lp --solver builtin --plant corrupted-value --max-calls 0 --out again.lp
