"""Judges a solver's transcript against a script, one response for each query."""

import re
from typing import Final

from referee.judge.options import Options
from referee.judge.smt.response import ResponseJudge, claim_name, responses_of, stopped_claim
from referee.judge.smt.words import last_error
from referee.smt.syntax.script import Script
from referee.smt.syntax.transcript import Response, Transcript
from referee.source import Source
from referee.verdict import Claim, InputError, Undecided, Verdict

# The names that solvers make up for their own helpers.
_HELPER: Final = r".*[!@]|\|?skolem\d"


def judge_answer(problem: Source, answer: Source, options: Options) -> Verdict:
    script = Script(problem)
    if options.kept is not None:
        options.kept["script"] = script
    transcript = Transcript(answer, script.text)
    responses = responses_of(transcript, options)
    judge = ResponseJudge(transcript, options)
    # z3 prints this when its time is up, whatever it is doing, and stops.
    is_cut_off = responses[-1].status == "timeout"
    answered = 0
    try:
        for query in script.queries():
            if answered == len(responses):
                if not is_cut_off:
                    raise _too_few(transcript, answered, problem)
                judge.not_checked.append("queries after the timeout")
                break
            judge.judge(query, responses[answered])
            answered += 1
            if judge.met_limit:
                return judge.verdict(responses)
    except (Undecided, MemoryError) as stop:
        status = responses[answered].status if answered < len(responses) else ""
        judge.claims.append(stopped_claim(claim_name(status), stop))
        judge.claims[-1].query = answered + 1
    else:
        if is_cut_off and 0 < answered == len(responses) - 1 and not responses[-1].replies:
            responses = responses[:-1]
            judge.not_checked.append("replies after the timeout")
        _refuse_mismatch(script, transcript, responses, judge.claims)
    if transcript.responses[0] is not responses[0] and transcript.responses[0].replies:
        judge.not_checked.append("output before the first answer")
    return judge.verdict(responses)


def _too_few(transcript: Transcript, answered: int, problem: Source) -> InputError:
    last_line = transcript.tokens.text.rstrip().count("\n") + 1
    cause = f"the answer ends after query {answered}, but {problem.name} has more"
    return transcript.source.error(last_line, cause + last_error(transcript.errors))


def _refuse_mismatch(
    script: Script, transcript: Transcript, responses: list[Response], claims: list[Claim]
) -> None:
    problem, count, line = script.source, script.query_count, transcript.tokens.line
    if not count:
        cause = "there is no check-sat: is the file cut short?" if script.command else "it is empty"
        raise problem.error(script.line, cause)
    if count < len(responses):
        cause = f"this is answer {count + 1}, but {problem.name} has only {count} check-sat"
        raise transcript.source.error(line(responses[count].position), cause)
    names = claims[0].facts.get("unknown_names", []) if count == 1 and claims else []
    strangers = [name for name in names if not re.match(_HELPER, name)]
    if strangers:
        cause = f"the model defines {strangers[0]} and no symbol of {problem.name}"
        position = next(reply.entries[0] for reply in responses[0].replies if reply.entries) + 1
        raise transcript.source.error(line(position), f"{cause}: is it for another problem?")
