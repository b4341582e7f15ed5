"""Fills templates. A page holds its own style and script, and may load nothing else."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

import referee
from referee.verdict.words import plural
from referee.web.words import reason_words


def fragment(template: str, **context: object) -> str:
    html = _environment().get_template(template).render(context)
    # A name in another encoding arrives as surrogates, which no page can hold.
    return html.encode(errors="backslashreplace").decode()


def page(
    template: str, styles: Sequence[str], scripts: Sequence[str] = (), **context: object
) -> str:
    style = "".join(map(static_text, ["base.css", *styles]))
    script = "".join(map(static_text, scripts))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return fragment(template, style=style, script=script, script_digest=digest, **context)


def static_text(name: str) -> str:
    return (files("referee.web") / "static" / name).read_text("utf-8")


def _sentence(text: str) -> str:
    """A phrase of the command line as a sentence."""
    return text[:1].upper() + text[1:] + "." * (bool(text) and not text.endswith("."))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("referee.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["version"] = referee.__version__
    environment.filters |= {
        "plural": plural,
        "in_words": reason_words,
        "grouped": "{:,}".format,
        "sentence": _sentence,
    }
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment
