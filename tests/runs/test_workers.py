import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil
import pytest

from tests.runs.support import (
    is_gone,
    obedient,
    plain_problems,
    problems,
    run,
    stall_once,
    stalled_solver,
    unmeasured,
    wait_until,
)
from tests.support import referee_command


def test_a_dask_cluster_that_loses_a_worker_gives_the_rows_of_a_local_run(tmp_path):
    distributed = pytest.importorskip("distributed")
    marker, solver = tmp_path / "stalled", obedient(tmp_path)
    orders = {"p03": stall_once(marker), "p05": "model = '((define-fun p () Bool false))'"}
    corpus = problems(plain_problems(tmp_path / "corpus", 10), orders)
    loopback = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp"}
    with ExitStack() as stack:
        cluster = stack.enter_context(
            distributed.LocalCluster(
                n_workers=0,
                scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
                **loopback,
            )
        )
        workers = {}
        for name in "ab":
            (tmp_path / name).mkdir()
            command = [
                sys.executable,
                "-m",
                "distributed.cli.dask_worker",
                cluster.scheduler_address,
            ]
            command += ["--host=127.0.0.1", "--nthreads=1", "--no-nanny", "--no-dashboard"]
            command += ["--dashboard-address=127.0.0.1:0"]
            worker = stack.enter_context(subprocess.Popen(command, cwd=tmp_path / name))
            stack.callback(worker.kill)
            workers[worker.pid] = worker
        wait_until(lambda: len(cluster.scheduler.workers) == 2)
        for pid in (os.getpid(), *workers):
            sockets = psutil.Process(pid).net_connections()
            assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
        flags = ["--solver", solver, "--out", "remote", "--scheduler", cluster.scheduler_address]
        threads = stack.enter_context(ThreadPoolExecutor())
        ran = threads.submit(referee_command, "run", *flags, "corpus", cwd=tmp_path)
        stalled = stalled_solver(marker)
        (host,) = workers.keys() & {parent.pid for parent in psutil.Process(stalled).parents()}
        os.kill(host, signal.SIGKILL)
        assert ran.result().returncode == 1, ran.result().stderr
        wait_until(lambda: is_gone(stalled))
    assert run(solver, tmp_path / "local", "--root", tmp_path, corpus.name) == 1
    assert unmeasured(tmp_path / "remote") == unmeasured(tmp_path / "local")
