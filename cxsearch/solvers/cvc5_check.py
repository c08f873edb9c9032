"""cvc5, reading the same SMT-LIB text that Z3 found unsatisfiable."""

from cxsearch.errors import CxsearchError
from cxsearch.runtime.budget import Budget, Undecided


def confirm(script: str, budget: Budget) -> None:
    """Return only if cvc5 finds the query unsatisfiable too."""
    import cvc5

    budget.check()
    solver = cvc5.Solver(terms := cvc5.TermManager())
    solver.setOption("tlimit-per", str(int(1000 * min(budget.seconds, 1e6)) + 1))
    parser = cvc5.InputParser(solver, symbols := cvc5.SymbolManager(terms))
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "query")
    answer = ""
    while not (command := parser.nextCommand()).isNull():
        answer = command.invoke(solver, symbols).strip()
    if answer == "sat":
        raise CxsearchError("cvc5 satisfies a query that Z3 found unsatisfiable, so no verdict is given")
    if answer != "unsat":
        raise Undecided
