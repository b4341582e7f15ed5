#!/bin/sh
here=$(cd "$(dirname "$0")" && pwd)
referee shrink "$here"/problem.lp --max-calls 0 --solver builtin --timeout=10 --plant=corrupted-value
