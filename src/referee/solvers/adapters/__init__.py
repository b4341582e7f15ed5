"""How each known solver is found and called."""
