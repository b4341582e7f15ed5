"""Why a linear problem or plan is as it is, and what to change. Each fact here is checked."""
