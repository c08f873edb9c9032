"""cvc5, reading the same SMT-LIB text that Z3 found unsatisfiable."""

from cxsearch.errors import CxsearchError
from cxsearch.runtime.budget import Budget, Undecided

# About what cvc5 counts off in a second on these queries.
_STEPS_PER_WORK = 200_000


def confirm(script: str, budget: Budget) -> None:
    """Return only if cvc5 finds the query unsatisfiable too."""
    import cvc5

    class Clock(cvc5.Terminator):  # type: ignore[misc]
        def terminate(self) -> bool:
            return budget.seconds <= 0

    budget.check()
    solver = cvc5.Solver(terms := cvc5.TermManager())
    solver.setTerminator(Clock())
    solver.setOption("rlimit-per", str(int(min(budget.steps * _STEPS_PER_WORK, 2**62)) + 1))
    parser = cvc5.InputParser(solver, symbols := cvc5.SymbolManager(terms))
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "query")
    answer = ""
    while not (command := parser.nextCommand()).isNull():
        budget.check()
        answer = command.invoke(solver, symbols).strip()
    budget.count(solver.getStatistics()["resource::resourceUnitsUsed"]["value"] / _STEPS_PER_WORK)
    if answer == "sat":
        raise CxsearchError("cvc5 satisfies a query that Z3 found unsatisfiable, so no verdict is given")
    if answer != "unsat":
        raise Undecided
