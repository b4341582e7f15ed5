"""What can be wrong with a piece of SMT-LIB. The caller knows the file and the line."""


class Malformed(Exception):
    """Text that breaks the grammar."""


class PastLimit(Malformed):
    """Text that is past a stated limit."""


class IllFormed(Malformed):
    """Text that parses but has no meaning: a wrong sort, an unknown name, a name defined twice."""


class UnknownFunction(IllFormed):
    """An unknown name applied to arguments. In a model it may be a solver's own operator."""


class TooFewArguments(IllFormed):
    """A function that lacks arguments. A higher-order logic allows that."""


class Unsupported(Exception):
    """An extension that some solver gives a meaning, and Referee does not."""
