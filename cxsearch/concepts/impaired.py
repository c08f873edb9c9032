"""A game whose links fail only at times, or whose observers remember. No one table says how it is played."""

from dataclasses import dataclass
from fractions import Fraction

from cxsearch.dynamics.failures import Outage, States, parse_outage
from cxsearch.dynamics.play import Play
from cxsearch.errors import InputError
from cxsearch.games import exact, reduction
from cxsearch.games.evaluators import EvaluatorLike
from cxsearch.games.exact import Table
from cxsearch.games.game import Game
from cxsearch.games.links import HideLike, Links, hidden_from, parse_links
from cxsearch.games.shapes import Shape

NO_EVALUATOR = (
    "under last-seen the observer plays against the actions that she last saw, so no evaluator is involved; "
    "leave it out"
)


def needs_permanent(what: str, outage: Outage) -> str:
    return f"{what} needs a permanent failure; under {outage} no one table is played, so take abr or ss"


@dataclass(frozen=True)
class Impaired:
    game: Game
    links: Links
    outage: Outage
    reduced: Game | None
    """The game that is played while the links are down, unless the observers go by memory."""

    @property
    def shape(self) -> Shape:
        return self.game.shape


Played = Game | Impaired


def play_of(played: Played) -> tuple[Play, Fraction]:
    """With the payoff that stands for 1."""
    if isinstance(played, Game):
        return Play(States(played.shape), played.payoffs[None], {}), played.unit
    game, states = played.game, States(played.shape, played.links, played.outage)
    if played.reduced is None:
        return Play(states, game.payoffs[None], {}), game.unit
    (nominal, blind), unit = exact.common([Table(x.payoffs, x.unit) for x in (game, played.reduced)])
    return Play(states, nominal[None], {i: blind[None, i] for i in hidden_from(played.links)}), Fraction(unit)


def nominal_of(played: Played) -> Game:
    """The game whose W counts."""
    return played if isinstance(played, Game) else played.game


def one_table(played: Played, what: str) -> Game:
    if isinstance(played, Impaired):
        raise InputError(needs_permanent(what, played.outage))
    return played


def reduce(
    game: Game, evaluator: EvaluatorLike | None = None, hide: HideLike = "1:2", failure: str = "permanent"
) -> Played:
    """The game in which each observer applies `evaluator`, by default max, to the players hidden from her.

    If the `failure` is intermittent or last-seen, the result is for `abr`, `ss` and their like only.
    """
    if not (outage := parse_outage(failure)).uses_proxies:
        if evaluator is not None:
            raise InputError(NO_EVALUATOR)
        return Impaired(game, parse_links(hide, game.players), outage, None)
    reduced = reduction.reduce(game, "max" if evaluator is None else evaluator, hide)
    return (
        reduced
        if outage is Outage.PERMANENT
        else Impaired(game, parse_links(hide, game.players), outage, reduced)
    )
