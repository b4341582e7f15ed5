"""String literals, as the standard writes them and as solvers did before version 2.6."""

import re
from typing import Final

from referee.smt.syntax.errors import Unsupported

# A backslash that starts none of these stands for itself.
_ESCAPE: Final = r"\\u([0-9a-fA-F]{4})|\\u\{([0-2]?[0-9a-fA-F]{1,4})\}"
_LEGACY_ESCAPE: Final = r"\\(?:x([0-9a-fA-F]{2})|([abefnrtv\\]))"
_LEGACY_LETTERS: Final = dict(zip("abefnrtv\\", "\a\b\x1b\f\n\r\t\v\\", strict=True))


def parse_literal(token: str) -> str:
    """The value of a token that still has its quotes."""
    text = _unquoted(token)
    if "\\u" not in text:
        return text
    return re.sub(_ESCAPE, lambda escape: chr(int(escape[1] or escape[2], 16)), text)


def parse_legacy_literal(token: str) -> str:
    r"""The value of a token with C's escapes, such as `\x00` and `\n`, which old solvers print."""
    return re.sub(
        _LEGACY_ESCAPE,
        lambda escape: chr(int(escape[1], 16)) if escape[1] else _LEGACY_LETTERS[escape[2]],
        _unquoted(token),
    )


def _unquoted(token: str) -> str:
    if not token.isascii():
        # z3 counts the bytes of its UTF-8, others count one character, and cvc5 refuses it.
        raw = next(character for character in token if not character.isascii())
        raise Unsupported(
            f"the raw character {raw} in a string, which solvers read in different ways "
            f"(the standard writes it \\u{{{ord(raw):x}}})"
        )
    return token[1:-1].replace('""', '"')


def quote(text: str) -> str:
    """The literal of `text`, in a form that means the same to every solver since version 2.6."""
    escaped = re.sub(r"[^ -\[\]-~]", lambda match: f"\\u{{{ord(match[0]):x}}}", text)
    return '"' + escaped.replace('"', '""') + '"'
