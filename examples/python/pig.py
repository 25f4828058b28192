"""A bot for the dice game Pig, as a worker: a line of JSON in, a score out."""

import json
import random
import sys
from collections.abc import Callable

GOAL = 100
Policy = Callable[[int, int, int], bool]


def tunable(params: dict[str, float]) -> Policy:
    def rolls_again(own: int, other: int, at_stake: int) -> bool:
        if params["go_for_broke"] and other >= params["broke_at"]:
            return True
        return at_stake < params["hold_at"] + params["catch_up"] * (other - own)

    return rolls_again


def hold_at_20(own: int, other: int, at_stake: int) -> bool:
    return at_stake < 20


def winner(players: list[Policy], dice: random.Random) -> int:
    scores, turn = [0, 0], dice.randrange(2)
    while True:
        at_stake = 0
        while (roll := dice.randint(1, 6)) > 1:
            at_stake += roll
            if scores[turn] + at_stake >= GOAL:
                return turn
            if not players[turn](scores[turn], scores[1 - turn], at_stake):
                scores[turn] += at_stake
                break
        turn = 1 - turn


for line in sys.stdin:
    request = json.loads(line)
    players = [tunable(request["params"]), hold_at_20]
    print("W" if winner(players, random.Random(request["seed"])) == 0 else "L", flush=True)
