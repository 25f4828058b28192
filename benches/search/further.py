"""More problems for measuring a search: other shapes, noise, sizes and kinds of parameter.

As a worker for `tune`:  python3 further.py NAME INSTANCE
"""

import math
import random
from itertools import pairwise

from problems import Duel, Problem, bowl, rotation, serve, spread, turn


class Edges10(Problem):
    """The best values lie on a bound or close to one."""

    size = 10

    def setup(self, rng: random.Random) -> None:
        self.best = [rng.choice((0.0, 1.0)) for _ in range(4)] + [rng.choice((0.08, 0.92)) for _ in range(6)]
        self.axes, self.weights = rotation(rng, 10, straightness=2), spread(100, 10, 10)

    def loss(self, offset: list[float]) -> float:
        return 10 * sum(map(abs, offset[:4])) + bowl(self.weights, turn(self.axes, offset))

    def score(self, loss: float, luck: random.Random, seed: int) -> float:
        return -loss + luck.gauss(0, 25)


class Sparse40(Duel):
    """Five of forty parameters matter."""

    size = 40

    def setup(self, rng: random.Random) -> None:
        self.axes, self.weights = rotation(rng, 5), spread(2500, 400, 5)

    def loss(self, offset: list[float]) -> float:
        return bowl(self.weights, turn(self.axes, offset[::8]))


class Gamble6(Problem):
    """Two parameters set the odds of a rare jackpot, and the usual game favours the wrong values of them."""

    size = 6

    def loss(self, offset: list[float]) -> float:
        return 40 * sum(z * z for z in offset)

    def play(self, values: dict[str, object], seed: int) -> float:
        offset = self.offset(values)
        luck = random.Random(hash((seed, *offset)))
        odds = 0.08 + 0.045 * (offset[0] + offset[1])
        return -self.loss(offset) + 300 * ((luck.random() < odds) - odds) + luck.gauss(0, 5)


class Tails10(Problem):
    """Noise with very heavy tails: Student's t with 1.5 degrees of freedom."""

    size = 10

    def setup(self, rng: random.Random) -> None:
        self.axes, self.weights = rotation(rng, 10), spread(200, 10, 10)

    def loss(self, offset: list[float]) -> float:
        return bowl(self.weights, turn(self.axes, offset))

    def score(self, loss: float, luck: random.Random, seed: int) -> float:
        return -loss + 10 * luck.gauss(0, 1) / math.sqrt(luck.gammavariate(0.75, 2) / 1.5)


class Brink8(Problem):
    """Each parameter helps slowly up to a point, and then hurts six times as fast."""

    size = 8

    def loss(self, offset: list[float]) -> float:
        return sum(w * max(-z, 6 * z) for w, z in zip(spread(20, 4, 8), offset))

    def score(self, loss: float, luck: random.Random, seed: int) -> float:
        return -loss + luck.gauss(0, 8)


class Stairs12(Problem):
    """Whole numbers that depend on each other, with little noise."""

    size = 12

    def setup(self, rng: random.Random) -> None:
        tops = [4, 10, 30] * 4
        self.params = {f"x{i}": {"type": "int", "min": 0, "max": top} for i, top in enumerate(tops)}
        self.best = [rng.randint(0, top) / top for top in tops]
        self.axes, self.weights = rotation(rng, 12, straightness=2), spread(100, 5, 12)

    def loss(self, offset: list[float]) -> float:
        return sum(w * abs(z) for w, z in zip(self.weights, turn(self.axes, offset)))

    def score(self, loss: float, luck: random.Random, seed: int) -> float:
        return -loss + luck.gauss(0, 6)


class Banana8(Problem):
    """Rosenbrock's curved valley, rotated, with no noise."""

    size = 8

    def setup(self, rng: random.Random) -> None:
        self.axes = rotation(rng, 8)

    def loss(self, offset: list[float]) -> float:
        z = [4 * a + 1 for a in turn(self.axes, offset)]
        return sum(100 * (b - a * a) ** 2 + (1 - a) ** 2 for a, b in pairwise(z))


class Ripples6(Problem):
    """Rotated local optima that are deep beside the noise."""

    size = 6

    def setup(self, rng: random.Random) -> None:
        self.axes = rotation(rng, 6)

    def loss(self, offset: list[float]) -> float:
        return sum(60 * z * z + 4 * (1 - math.cos(14 * math.pi * z)) for z in turn(self.axes, offset))

    def score(self, loss: float, luck: random.Random, seed: int) -> float:
        return -loss + luck.gauss(0, 2)


class Tastes10(Problem):
    """Each seed has a best genome of its own, and there is no other noise."""

    size = 10

    def loss(self, offset: list[float]) -> float:
        return bowl(spread(300, 10, 10), offset)

    def play(self, values: dict[str, object], seed: int) -> float:
        level = random.Random(seed)
        return level.gauss(0, 100) - self.loss([z + level.gauss(0, 0.2) for z in self.offset(values)])


class Switches20(Problem):
    """Twelve switches that work in pairs, two long lists of choices and six floats."""

    size = 20

    def setup(self, rng: random.Random) -> None:
        for i in range(6, 20):
            self.params[f"x{i}"] = {"type": "bool"} if i < 18 else {"choices": [f"c{k}" for k in range(12)]}
        self.best[6:] = [rng.randrange(2) for _ in range(12)] + [0, 0]
        self.costs = [rng.sample(range(12), 12) for _ in range(2)]

    def loss(self, offset: list[float]) -> float:
        pairs = sum((0, 6, 4)[(a != 0) + (b != 0)] for a, b in zip(offset[6:18:2], offset[7:18:2]))
        picks = sum(costs[int(index)] for costs, index in zip(self.costs, offset[18:]))
        return pairs + picks + bowl(spread(100, 20, 6), offset[:6])

    def score(self, loss: float, luck: random.Random, seed: int) -> float:
        return -loss + luck.gauss(0, 12)


class Twins5(Problem):
    """A high peak with a lower, broader one beside it."""

    size = 5

    def loss(self, offset: list[float]) -> float:
        high = 100 * math.exp(-10 * sum(z * z for z in offset))
        low = 60 * math.exp(-5 * sum((z - 0.22) ** 2 for z in offset))
        return 100 - max(high, low)

    def score(self, loss: float, luck: random.Random, seed: int) -> float:
        return -loss + luck.gauss(0, 25)


class Engine100(Duel):
    """A hundred parameters that each matter a little."""

    size = 100

    def loss(self, offset: list[float]) -> float:
        return bowl(spread(300, 3, 100), offset)


# The problems from here on were kept aside while the search was designed, and so have no port to Rust.


class Chain7(Problem):
    """The weakest link decides how many points come in."""

    size = 7

    def loss(self, offset: list[float]) -> float:
        return 100 * (1 - math.exp(-max(w * abs(z) for w, z in zip(spread(4, 1, 7), offset))))

    def score(self, loss: float, luck: random.Random, seed: int) -> float:
        return 5 * sum(luck.random() < (100 - loss) / 200 for _ in range(40))


class Runtime9(Problem):
    """A solver's running time, to be kept low: log ranges, skewed noise and a time limit."""

    size = 9

    def setup(self, rng: random.Random) -> None:
        self.params = {name: {"min": 0.001, "max": 1000.0, "scale": "log"} for name in self.params}
        self.axes, self.weights = rotation(rng, 9, straightness=1), spread(8, 0.5, 9)

    def loss(self, offset: list[float]) -> float:
        slowdown = sum(w * (math.exp(2 * z) - 2 * z - 1) / 2 for w, z in zip(self.weights, turn(self.axes, offset)))
        return 100 * math.expm1(min(slowdown, 10))

    def score(self, loss: float, luck: random.Random, seed: int) -> float:
        return -min(20_000, (100 + loss) * random.Random(seed).lognormvariate(0, 1) * luck.expovariate(1))


class Crest12(Problem):
    """A sharp ridge that climbs slowly."""

    size = 12

    def setup(self, rng: random.Random) -> None:
        self.axes = rotation(rng, 12)

    def loss(self, offset: list[float]) -> float:
        z = turn(self.axes, offset)
        return 60 * (z[0] ** 2 + z[1] ** 2) + 80 * math.hypot(*z[2:])

    def score(self, loss: float, luck: random.Random, seed: int) -> float:
        return -loss + luck.gauss(0, 5)


class Styles9(Problem):
    """Each of four styles has best floats of its own."""

    size = 9

    def setup(self, rng: random.Random) -> None:
        self.params["x8"], self.best[8] = {"choices": list("abcd")}, 0
        self.styles = [(cost, [rng.uniform(-0.2, 0.2) for _ in range(8)]) for cost in rng.sample([0, 4, 8, 16], 4)]

    def loss(self, offset: list[float]) -> float:
        cost, shifts = self.styles[int(offset[8])]
        return cost + bowl(spread(150, 20, 8), [z - shift for z, shift in zip(offset, shifts)])

    def score(self, loss: float, luck: random.Random, seed: int) -> float:
        return -loss + luck.gauss(0, 20)


class Draws3(Problem):
    """Three lopsided parameters in a game that is often drawn; loss is in Elo."""

    size = 3

    def loss(self, offset: list[float]) -> float:
        return sum(w * z * z * (3 if z > 0 else 1) for w, z in zip((900, 400, 150), offset))

    def score(self, loss: float, luck: random.Random, seed: int) -> float:
        lead = 400 * math.log10(1 / max(luck.random(), 1e-12) - 1 + 1e-12) - loss
        return 0.5 + 0.5 * (lead > 150) - 0.5 * (lead < -150)


class Terraces20(Problem):
    """Flat terraces in twenty rotated directions, with no noise."""

    size = 20

    def setup(self, rng: random.Random) -> None:
        self.axes, self.weights = rotation(rng, 20), spread(1, 0.05, 20)

    def loss(self, offset: list[float]) -> float:
        return bowl(self.weights, [round(25 * z) for z in turn(self.axes, offset)])


DESIGN = (Edges10, Sparse40, Gamble6, Tails10, Brink8, Stairs12, Banana8, Ripples6, Tastes10, Switches20, Twins5)
ASIDE = (Chain7, Runtime9, Crest12, Styles9, Draws3, Terraces20)
PROBLEMS: dict[str, type[Problem]] = {kind.__name__.lower(): kind for kind in (*DESIGN, Engine100, *ASIDE)}

if __name__ == "__main__":
    serve(PROBLEMS)
