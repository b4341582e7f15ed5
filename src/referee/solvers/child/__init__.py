"""Code that runs in a solver's own process.

That may be another environment's Python, 3.9 or later, which lacks Referee. So these modules
import only the standard library, their solver and, relatively, each other.
"""
