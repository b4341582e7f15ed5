"""Open a page on this machine to check an answer, solve a model, and watch a cross-check."""

import argparse
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from importlib.util import find_spec
from typing import Final

from referee.cli.output import Exit
from referee.verdict import UsageError

_LOOPBACK: Final = "127.0.0.1"


def port_number(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text} is not a port, from 0 to 65535")
    return int(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port",
        type=port_number,
        default=8765,
        metavar="N",
        help=f"the port on {_LOOPBACK}; 0 takes a free one (default: %(default)s)",
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(args: argparse.Namespace) -> int:
    if not all(map(find_spec, ("starlette", "uvicorn"))):
        raise UsageError("the page needs starlette and uvicorn: pip install 'referee[web]'")
    from referee.web.live.server import serve

    try:
        listener = socket.create_server((_LOOPBACK, args.port))
    except OSError as error:
        raise UsageError(f"{error.strerror}; choose another --port, or 0 for a free one") from error
    with listener, suppress(KeyboardInterrupt):
        address = f"http://{_LOOPBACK}:{listener.getsockname()[1]}/"
        print(f"Referee is at {address}\nCtrl-C stops it.", flush=True)
        if sys.stdout.isatty() and not args.no_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        serve(listener)
    return Exit.VERIFIED
