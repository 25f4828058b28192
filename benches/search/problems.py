"""Noisy stand-ins for bots whose true strength is known, for measuring a search.

A problem has `params` (as in a config's [params] table), `play(values, seed)` for one
game's score (higher is better) and `regret(values)` for the true distance from the best.
The instance number moves and rotates the optimum. A score depends only on values and seed.

As a worker for `tune`:  python3 problems.py NAME INSTANCE
"""

import json
import math
import random
import sys
from itertools import pairwise
from operator import mul
from typing import Any

Spec = dict[str, Any]


def spread(first: float, last: float, count: int) -> list[float]:
    return [first * (last / first) ** (i / (count - 1)) for i in range(count)]


def rotation(rng: random.Random, size: int, straightness: float = 0.0) -> list[list[float]]:
    """A random orthonormal basis; `straightness` pulls it toward the axes."""
    rows: list[list[float]] = []
    for i in range(size):
        row = [rng.gauss(0, 1) + straightness * (i == j) for j in range(size)]
        for done in rows:
            overlap = sum(map(mul, row, done))
            row = [a - overlap * b for a, b in zip(row, done)]
        length = math.hypot(*row)
        rows.append([a / length for a in row])
    return rows


def turn(rows: list[list[float]], vector: list[float]) -> list[float]:
    return [sum(map(mul, row, vector)) for row in rows]


def bowl(weights: list[float], offset: list[float]) -> float:
    return sum(w * z * z for w, z in zip(weights, offset))


def position(spec: Spec, value: Any) -> float:
    """Where a number lies in its range, from 0 to 1; for a choice, its index."""
    if "choices" in spec:
        return int(spec["choices"].index(value))
    if spec.get("type") == "bool":
        return int(value)
    if spec.get("scale") == "log":
        return math.log(value / spec["min"]) / math.log(spec["max"] / spec["min"])
    return float((value - spec["min"]) / (spec["max"] - spec["min"]))


class Problem:
    size: int
    floor = 0.05  # regrets below this count as solved, so that ratios stay meaningful

    def __init__(self, instance: int):
        rng = random.Random(f"{type(self).__name__}/{instance}")
        self.params: dict[str, Spec] = {f"x{i}": {"min": -5.0, "max": 5.0} for i in range(self.size)}
        self.best = [rng.uniform(0.2, 0.8) for _ in range(self.size)]
        self.setup(rng)

    def setup(self, rng: random.Random) -> None:
        pass

    def loss(self, offset: list[float]) -> float:
        raise NotImplementedError

    def score(self, loss: float, luck: random.Random, seed: int) -> float:
        return -loss

    def offset(self, values: dict[str, object]) -> list[float]:
        return [position(spec, values[name]) - best for (name, spec), best in zip(self.params.items(), self.best)]

    def regret(self, values: dict[str, object]) -> float:
        return max(self.floor, self.loss(self.offset(values)))

    def play(self, values: dict[str, object], seed: int) -> float:
        offset = self.offset(values)
        return self.score(self.loss(offset), random.Random(hash((seed, *offset))), seed)


class Duel(Problem):
    """Win or lose against a fixed opponent; loss is in Elo."""

    def score(self, loss: float, luck: random.Random, seed: int) -> float:
        return float(luck.random() < 1 / (1 + 10 ** (min(loss - 50, 4000) / 400)))


class Duel8(Duel):
    """Eight parameters that depend on each other."""

    size = 8

    def setup(self, rng: random.Random) -> None:
        self.axes, self.weights = rotation(rng, 8), spread(1200, 60, 8)

    def loss(self, offset: list[float]) -> float:
        return bowl(self.weights, turn(self.axes, offset))


class Duel30(Duel):
    """Thirty parameters of very unequal importance, each worse on one side than the other."""

    size = 30

    def setup(self, rng: random.Random) -> None:
        self.weights = rng.sample(spread(600, 3, 30), 30)
        self.skews = [rng.choice((-1.5, 1.5)) for _ in range(30)]

    def loss(self, offset: list[float]) -> float:
        return sum(2 * w * (math.expm1(k * z) - k * z) / k**2 for w, k, z in zip(self.weights, self.skews, offset))


class Levels12(Problem):
    """Each seed is a level, and the level moves the score far more than the parameters do."""

    size = 12

    def setup(self, rng: random.Random) -> None:
        self.axes, self.weights = rotation(rng, 12, straightness=3), spread(100, 1, 12)

    def loss(self, offset: list[float]) -> float:
        total = sum(w * abs(z) ** 1.5 for w, z in zip(self.weights, turn(self.axes, offset)))
        return -100 * math.expm1(-total / 100)

    def score(self, loss: float, luck: random.Random, seed: int) -> float:
        return random.Random(seed).lognormvariate(0, 0.5) * (100 - loss + luck.gauss(0, 5))


class Valley6(Problem):
    """A narrow curved valley."""

    size = 6

    def loss(self, offset: list[float]) -> float:
        z = [3 * a + 1 for a in offset]
        return 20 * math.log1p(sum(20 * (b - a * a) ** 2 + (1 - a) ** 2 for a, b in pairwise(z)))

    def score(self, loss: float, luck: random.Random, seed: int) -> float:
        return 200 - loss + luck.gauss(0, 20)


class Hills8(Problem):
    """Many local optima on one broad hill."""

    size = 8

    def loss(self, offset: list[float]) -> float:
        return sum(25 * z * z + 3 * (1 - math.cos(10 * math.pi * z)) for z in offset)

    def score(self, loss: float, luck: random.Random, seed: int) -> float:
        return -loss + luck.gauss(0, 10)


class Survival10(Problem):
    """Rounds survived: nearly every genome dies at once, and the noise grows with the score."""

    size = 10
    floor = 5.0

    def setup(self, rng: random.Random) -> None:
        self.axes, self.weights = rotation(rng, 10, straightness=2), spread(150, 1, 10)

    def loss(self, offset: list[float]) -> float:
        total = bowl(self.weights, turn(self.axes, offset))
        return 3800 * (1 - math.pow(1 + total, -1.5))

    def score(self, loss: float, luck: random.Random, seed: int) -> float:
        return round(luck.gammavariate(2.7, (4000 - loss) / 2.7))


class Mixed14(Problem):
    """Floats, log ranges, integers, choices and switches; a choice shifts the best floats."""

    size = 14

    def setup(self, rng: random.Random) -> None:
        kinds: list[Spec] = (
            [{"min": -5.0, "max": 5.0}] * 4
            + [{"min": 1e-4, "max": 100.0, "scale": "log"}] * 2
            + [{"type": "int", "min": 1, "max": top} for top in (4, 9, 200)]
            + [{"choices": list("abcde"[:count])} for count in (3, 4, 5)]
            + [{"type": "bool"}] * 2
        )
        self.params = {f"x{i}": kind for i, kind in enumerate(kinds)}
        self.best[6:] = [rng.randrange(4) / 3, rng.randrange(9) / 8, rng.randrange(40, 160) / 199] + [0] * 5
        self.costs = [rng.sample([0, 3, 6, 10, 20][:count], count) for count in (3, 4, 5, 2, 2)]
        self.weights = rng.sample(spread(200, 20, 9), 9)

    def loss(self, offset: list[float]) -> float:
        picks = [costs[int(index)] for costs, index in zip(self.costs, offset[9:])]
        numbers = [offset[0] + 0.04 * picks[0], offset[1] - 0.02 * picks[1], *offset[2:9]]
        return sum(picks) + bowl(self.weights, numbers)

    def score(self, loss: float, luck: random.Random, seed: int) -> float:
        return 500 - loss + random.Random(seed).gauss(0, 40) + luck.gauss(0, 40)


class Exact10(Problem):
    """No noise at all, and badly conditioned."""

    size = 10

    def setup(self, rng: random.Random) -> None:
        self.axes, self.weights = rotation(rng, 10), spread(1e5, 100, 10)

    def loss(self, offset: list[float]) -> float:
        return math.sqrt(bowl(self.weights, turn(self.axes, offset)))


KINDS = (Duel8, Duel30, Levels12, Valley6, Hills8, Survival10, Mixed14, Exact10)
PROBLEMS: dict[str, type[Problem]] = {kind.__name__.lower(): kind for kind in KINDS}


def serve(problems: dict[str, type[Problem]]) -> None:
    problem = problems[sys.argv[1]](int(sys.argv[2]))
    for line in sys.stdin:
        request = json.loads(line)
        print(problem.play(request["params"], request["seed"]), flush=True)


if __name__ == "__main__":
    serve(PROBLEMS)
