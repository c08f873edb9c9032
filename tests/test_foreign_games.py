"""Games as other programs hold and save them. The game is not square, so that swapped axes would show."""

import json
from fractions import Fraction as F
from pathlib import Path
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat

import cxsearch as cx

A, B = [[7, 0, 1.5], [2, -3, 0]], [[4, 1, 0], [0, 6, 2.25]]
GAME = cx.Game([A, B])
ROWS = [f"{i},{j},{A[i][j]},{B[i][j]}" for i in range(2) for j in range(3)]
CSV = "\n".join(["a1,a2,u1,u2", *ROWS]) + "\n"
THREE = np.arange(72).reshape(3, 2, 3, 4) ** 2 % 11


def loaded(name, text):
    Path(name).write_bytes(text.encode())
    return cx.load(name)


def stand_in(package, name, **members):
    """An object with just the members that are read, of a class that is named like the library's."""
    base = type(name, (SimpleNamespace,), {"__module__": f"{package}.inner"})
    return type("Derived", (base,), {})(**members)


def state():
    made = SimpleNamespace(
        is_simultaneous_node=lambda: True,
        legal_actions=lambda i: range(GAME.shape[i]),
        action_to_string=lambda i, a: "UDLMR"[2 * i + a],
        clone=state,
        is_terminal=lambda: True,
    )
    made.apply_actions = lambda a: vars(made).update(returns=lambda: [A[a[0]][a[1]], B[a[0]][a[1]]])
    return made


def open_spiel(length):
    kind = SimpleNamespace(long_name="Mine")
    members = {"new_initial_state": state, "num_players": lambda: 2, "get_type": lambda: kind}
    return stand_in("pyspiel", "Game", max_game_length=lambda: length, **members)


def test_the_objects_of_four_libraries():
    players = [
        SimpleNamespace(label=name, strategies=[SimpleNamespace(label=x) for x in own])
        for name, own in (("Ann", "UD"), ("Bob", "LMR"))
    ]
    exact = [np.array([[F(x) for x in row] for row in table]) for table in (A, B)]
    objects = [
        stand_in("pygambit", "Game", players=players, title="Mine", to_arrays=lambda: exact),
        open_spiel(1),
        stand_in("nashpy", "Game", payoff_matrices=(np.array(A), np.array(B))),
        stand_in("quantecon", "NormalFormGame", payoff_profile_array=np.stack([A, B], -1)),
    ]
    later = {"players": ["Ann", "Bob"], "get_strategies": {"Ann": "UD", "Bob": "LMR"}.get}
    objects.append(stand_in("pygambit", "Game", title="Mine", to_arrays=lambda: exact, **later))
    games = list(map(cx.Game.from_object, objects))
    assert games == [GAME] * 5 and games[4].labels == games[0].labels
    assert {(x.labels.title, x.labels.actions) for x in games[:2]} == {
        ("Mine", (("U", "D"), ("L", "M", "R")))
    }
    assert cx.Game.from_object(objects[3], welfare=A) == cx.Game([A, B], A)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: cx.Game.from_object([A, B]), "list is not a game of pygambit"),
        (lambda: cx.Game.from_object(open_spiel(3)), "not one simultaneous move"),
        (lambda: cx.Game(stand_in("nashpy", "Game")), "Game.from_object"),
    ],
)
def test_a_wrong_object_is_named(call, cause):
    with pytest.raises(cx.InputError, match=cause):
        call()


def test_json_with_a_tuple_in_each_cell():
    assert loaded("g.json", json.dumps({"Payoffs": np.stack([A, B], -1).tolist()})) == GAME
    assert loaded("g.json", json.dumps({"payoffs": np.moveaxis(THREE, 0, -1).tolist()})) == cx.Game(THREE)


@pytest.mark.parametrize(
    ("variables", "game"),
    [
        ({"A": A, "B": B, "notes": "mine"}, GAME),
        ({"a": sparse.csc_array(np.array(A)), "b": np.float32(B), "welfare": A}, cx.Game([A, B], A)),
        ({"utilities": THREE}, cx.Game(THREE)),
        (
            {"utilities": THREE[..., 0], "Welfare": THREE[0, ..., 0]},
            cx.Game(THREE[..., :1], THREE[0, ..., :1]),
        ),
        ({"welfare": np.uint8(THREE[0])}, cx.Game(welfare=THREE[0])),
    ],
)
def test_matlab_files(variables, game):
    savemat("g.mat", variables, do_compression=True)
    assert cx.load("g.mat") == game


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"A": A}, "save the matrices A and B"),
        ({"A": A, "welfare": A}, "save the matrices A and B"),
        ({"A": A, "B": np.transpose(B)}, "Player 1 picks the row"),
        ({"A": A, "a": A, "B": B}, "both A and a"),
        ({"A": A, "B": B, "utilities": THREE}, "keep the one"),
        ({"A": A, "B": "text"}, "B is a char array"),
        ({"A": A, "B": np.multiply(B, 1j)}, "not a number"),
        ({"A": sparse.csc_array((10**5, 10**5)), "B": B}, "the limit"),
    ],
)
def test_bad_matlab_files(variables, cause):
    savemat("g.mat", variables)
    with pytest.raises(cx.InputError, match=cause):
        cx.load("g.mat")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CSV.replace("\n", "\r\n"),
        CSV.replace("\n", "\r"),
        "sep=;\n" + CSV.replace(",", ";").replace(".", ","),
        CSV.replace(",", "\t"),
        CSV.replace(",", ", ").upper(),
        "My game, of 2027,,,\n,,,\n" + CSV.replace("\n", ",,\n\n,,,\n"),
        "\n".join(["a1,a2,u1,u2", *Random(0).sample(ROWS, 6)]),
        "\n".join(",".join(line.split(",")[::-1]) for line in CSV.splitlines()),
        "\n".join([",a_1,a_2,u_1,u_2,note", *(f'{k},{row},"so, so"' for k, row in enumerate(ROWS))]),
        CSV.replace("1.5", "3/2").replace("-3", "−3").replace("2.25", "225E-2").replace("\n1,", "\n1.0,", 1),
    ],
)
def test_a_csv_as_people_save_it(text):
    game = loaded("g.csv", text)
    assert (game, game.labels) == (GAME, cx.Labels())


def test_a_csv_with_names_welfare_and_three_players():
    rows = [f"{'ba'[i]},{10 - j},{'xyzw'[k]},{THREE[0, i, j, k]}" for i, j, k in np.ndindex(2, 3, 4)]
    game = loaded("g.txt", "\n".join(["a1,a2,a3,Welfare", rows[0].upper(), *rows[1:]]))
    assert game == cx.Game(welfare=THREE[0][::-1, ::-1][..., [3, 0, 1, 2]])
    assert game.labels.actions[1] == ("8", "9", "10")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("g.csv", CSV.replace(ROWS[4] + "\n", ""), "profile '1, 1' has no row"),
        ("g.csv", CSV + ROWS[1], "profile '0, 1' is on both line 3 and line 8"),
        ("g.csv", CSV.replace("1.5", "1,5"), "line 4 has more cells"),
        ("g.csv", CSV.replace("1.5", "2-Jan"), "line 4, u1: .*2-Jan"),
        ("g.csv", CSV.replace("1.5", ""), "line 4 has nothing under u1"),
        ("g.csv", CSV.replace("1.5", '"1,500"'), "line 4, u1: .*thousands"),
        ("g.csv", "a1;W\n0;1.500\n1;2", "line 2, w: .*thousands"),
        ("g.csv", CSV.replace("u2", "u3"), "2 action.* 1 utilities"),
        ("g.csv", CSV.replace("u2", "u2,u2"), "u2 is given twice"),
        ("g.csv", CSV.replace("u2", "u2,wellfare"), "'wellfare' does not fit"),
        ("g.csv", "a1,a2,u1,u2\n", "no row"),
        ("g.csv", "7,0,1\n2,3,0\n", "no header such as a1,a2,u1,u2"),
        ("g.json", json.dumps({"payoffs": [A, B]}), "one number for each player"),
        ("g.json", json.dumps({"payoffs": [[1]], "utilities": [[1]]}), "not both"),
        ("g.mat", "# Created by Octave", "not a readable .mat"),
        ("g.xml", "<game/>", "JSON, Gambit .nfg, NumPy .npz, MATLAB .mat, and CSV"),
        ("g.xlsx", "PK\x03\x04[Content_Types].xml", "not a format that holds a game"),
    ],
)
def test_bad_files_name_the_cause(name, text, cause):
    with pytest.raises(cx.InputError, match=cause):
        loaded(name, text)
