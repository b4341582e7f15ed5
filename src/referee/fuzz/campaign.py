"""Which problems a run of `referee fuzz` generates, and how each is asked."""

from collections.abc import Sequence
from typing import Any, Final, NamedTuple, Self

from referee.fuzz.catalog import Domain, profile_named, profiles_of
from referee.fuzz.profile import Generated
from referee.fuzz.variation import Variant
from referee.solvers.script import SplitScript
from referee.source import Source
from referee.trials.command import command_for, only
from referee.trials.trial import Trial
from referee.verdict import UsageError

_SUFFIXES: Final = {Domain.MILP: ".lp", Domain.LP: ".lp", Domain.SMT: ".smt2"}


class Case(NamedTuple):
    """All that it takes to make a problem again."""

    domain: Domain
    profile: str
    seed: int
    number: int
    """Its index among the problems of its seed."""

    @property
    def name(self) -> str:
        return f"{self.domain}-{self.profile}-{self.seed}-{self.number}{_SUFFIXES[self.domain]}"

    def generate(self) -> Generated:
        return profile_named(self.domain, self.profile).generate(self.seed, self.number)

    def cells(self) -> dict[str, str]:
        return {"profile": self.profile, "seed": str(self.seed), "problem_index": str(self.number)}


class Campaign(NamedTuple):
    domain: Domain
    seeds: tuple[int, ...]
    schedule: tuple[str, ...]
    """The profiles, each as often as it weighs. The indices of a seed go round it."""
    variants: tuple[Variant, ...] = (Variant(),)

    @classmethod
    def of(
        cls,
        domain: Domain,
        trial: Trial,
        seeds: Sequence[int],
        profiles: Sequence[str],
        variants: Sequence[Variant],
    ) -> Self:
        """Raises `UsageError` for a run that would not test what it names."""
        if variants[1:] and not trial.judging.prove:
            raise UsageError("variants are compared on the very claims that --no-prove leaves out")
        if len(set(seeds)) < len(seeds):
            raise UsageError("a seed is given twice, and would count the same problems twice")
        if domain is not Domain.SMT:
            _require_integers(domain, trial)
        if profiles:
            weights = {profile_named(domain, name).name: 1 for name in profiles}
        else:
            weights = {name: profile.weight for name, profile in profiles_of(domain).items()}
        if trial.oracle:
            weights = _enumerable(weights, named=bool(profiles))
        if domain is Domain.SMT and not profiles:
            weights = _accepted(trial, weights)
        rounds = range(max(weights.values(), default=0))
        schedule = [name for turn in rounds for name, weight in weights.items() if turn < weight]
        if not schedule:
            raise UsageError(f"{trial.solver.name} takes none of the default logics")
        return cls(domain, tuple(seeds), tuple(schedule), tuple(variants))

    def case(self, number: int) -> Case:
        """The seeds take turns, so that a run for a duration serves them all."""
        index, turn = divmod(number, len(self.seeds))
        return Case(self.domain, self.schedule[index % len(self.schedule)], self.seeds[turn], index)

    def command(self, trial: Trial, number: int) -> str:
        """The command that generates one problem again, and asks it in every variant."""
        _, profile, seed, index = self.case(number)
        words = [self.domain, f"--profile={profile}", f"--seed={seed}", *only(index, "--count")]
        words += [flag for variant in self.variants[1:] for flag in variant.flags()]
        return command_for("fuzz", trial, [*words, "--shrink-time=0"])

    def to_json(self) -> dict[str, Any]:
        profiles = profiles_of(self.domain)
        return {
            "domain": self.domain,
            "seed": list(self.seeds),
            "profiles": {name: profiles[name].description for name in self.schedule},
            "schedule": list(self.schedule),
            "variants": [variant.name for variant in self.variants[1:]],
        }


def _require_integers(domain: Domain, trial: Trial) -> None:
    if domain is Domain.LP and trial.oracle:
        raise UsageError("enumeration refuses: an LP has continuous columns; use `fuzz milp`")
    if domain is Domain.LP and trial.fault is not None:
        from referee.fuzz.linear.faults import NEED_INTEGERS

        if trial.fault.name in NEED_INTEGERS:
            raise UsageError(f"{trial.fault.name} changes nothing in an LP; use `fuzz milp`")


def _enumerable(weights: dict[str, int], named: bool) -> dict[str, int]:
    from referee.fuzz.linear.generators import ENUMERABLE

    if named and (others := [name for name in weights if name not in ENUMERABLE]):
        raise UsageError(
            f"enumeration refuses the profile {others[0]}: its columns are continuous, or have no"
            f" small box; these can be enumerated: {', '.join(ENUMERABLE)}"
        )
    return {name: weight for name, weight in weights.items() if name in ENUMERABLE}


def _accepted(trial: Trial, weights: dict[str, int]) -> dict[str, int]:
    """Without the profiles whose logic the solver says that it lacks."""
    from referee.fuzz.smt.logics import LOGICS

    accepted = {name: weight for name, weight in weights.items() if weight}
    for name in list(accepted):
        probe = Source("probe.smt2", f"(set-logic {LOGICS[name].name})\n(check-sat)\n")
        breakdown = trial.solver.ask_smt(SplitScript.of(probe, evidence=False)).breakdown
        if breakdown is not None and "logic" in breakdown.detail.lower():
            del accepted[name]
        elif breakdown is not None:
            # The solver is broken, as the rows of the run will show.
            break
    return accepted
