"""Judges a solver's transcript against a script, one claim for each query."""

from referee.judge.options import Options
from referee.judge.smt.model import judge_response
from referee.limits import TimeLimit, claim_at_limit
from referee.smt.syntax.scopes import Query
from referee.smt.syntax.script import Script
from referee.smt.syntax.transcript import Response, Transcript
from referee.source import Source
from referee.verdict import Claim, InputError, Reason, Undecided, UsageError, Verdict

_MOST_ERRORS_SHOWN = 3


def judge_answer(problem: Source, answer: Source, options: Options) -> Verdict:
    script = Script(problem)
    transcript = Transcript(answer)
    responses = _responses(transcript, options)
    claims: list[Claim] = []
    left_out = False
    reached = 0
    try:
        for query in script.queries():
            reached = query.number - 1
            if query.number > len(responses):
                raise _too_few(transcript, len(responses), problem)
            response = responses[query.number - 1]
            if response.status == "unsat" and not options.prove:
                left_out = True
            else:
                claims.append(_judge(query, transcript, response, options))
            reached = query.number
    except (TimeLimit, MemoryError) as limit:
        claims.append(claim_at_limit(_claim_name(responses, reached), limit, reached + 1))
    except Undecided as undecided:
        name = _claim_name(responses, reached)
        claims.append(
            Claim(name, undecided.reason or Reason.NO_EVIDENCE, str(undecided), query=reached + 1)
        )
    else:
        _refuse_mismatch(script, transcript, responses, claims)
    return Verdict(
        claims,
        answer=" ".join(response.status for response in responses),
        not_checked=["unsat"] if left_out else [],
        warnings=[f"the solver printed an error: {e}" for e in transcript.errors][
            :_MOST_ERRORS_SHOWN
        ],
    )


def judge_query(query: Query, response: Source, options: Options) -> Claim:
    """Judge the text of one response: a status, and any model and values after it."""
    transcript = Transcript(response)
    return _judge(query, transcript, _responses(transcript, options)[0], options)


def _judge(query: Query, transcript: Transcript, response: Response, options: Options) -> Claim:
    if response.status == "sat":
        return judge_response(query, transcript, response, options)
    if response.status != "unsat":
        summary = f"the solver answered {response.status}, which claims nothing"
        return Claim("unknown", Reason.NO_CLAIM, summary, query=query.number)
    if not options.prove:
        return Claim("unsat", Reason.NO_EVIDENCE, "no proof was sought", query=query.number)
    from referee.judge.smt.unsat import judge_unsat

    claim = judge_unsat(query, options)
    claim.query = query.number
    return claim


def _responses(transcript: Transcript, options: Options) -> list[Response]:
    if options.claim not in (None, "sat", "unsat"):
        raise UsageError(f"an SMT answer can claim sat or unsat, not {options.claim}")
    preamble, *responses = transcript.responses
    if responses:
        return responses
    source = transcript.source
    if not transcript.tokens.text.strip():
        raise source.error(1, "the answer is empty")
    if options.claim is None and not any(preamble.models) and not preamble.value_lists:
        raise source.error(1, "found no sat, unsat or unknown, and no model" + _error(transcript))
    preamble.status = options.claim or "sat"
    return [preamble]


def _claim_name(responses: list[Response], index: int) -> str:
    status = responses[index].status if index < len(responses) else ""
    return {"sat": "model", "unsat": "unsat"}.get(status, "answer")


def _too_few(transcript: Transcript, answered: int, problem: Source) -> InputError:
    last_line = transcript.tokens.text.rstrip().count("\n") + 1
    cause = f"the answer ends after query {answered}, but {problem.name} has more"
    return transcript.source.error(last_line, cause + _error(transcript))


def _error(transcript: Transcript) -> str:
    return f"; the solver printed the error {transcript.errors[-1]}" if transcript.errors else ""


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
    strangers = claims[0].facts.get("unknown_names") if count == 1 and claims else None
    if strangers and not all("!" in name or "@" in name for name in strangers):
        cause = f"the model defines {strangers[0]} and no symbol of {problem.name}"
        position = responses[0].models[0][0] + 1
        raise transcript.source.error(line(position), f"{cause}: is it for another problem?")
