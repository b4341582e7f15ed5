"""Solvers that come with a wheel are beside this Python, whether or not it was activated."""

import os
import sysconfig

os.environ["PATH"] += os.pathsep + sysconfig.get_path("scripts")
