"""Runs other tuners on the problems and prints the rows of peers.csv.

    pip install numpy scipy cma cmaes optuna nevergrad
    python3 peers.py problems.py > peers.csv
    python3 peers.py further.py --only pycma,LRA,SPSA > further-peers.csv

Each peer is tried at several settings and answers with its own recommendation. Where a
peer scores a whole generation at once, its members meet the same seeds.
"""

import argparse
import math
import warnings
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import cma
import cmaes
import nevergrad
import numpy as np
import optuna
from compare import BUDGETS, INSTANCES, load_problems
from numpy.random import Generator
from numpy.typing import NDArray
from problems import Problem, Spec

Values = dict[str, object]
Point = NDArray[np.float64]
Peer = Callable[[Problem, int, Generator], Values]

warnings.filterwarnings("ignore")
optuna.logging.set_verbosity(optuna.logging.ERROR)


def options(spec: Spec) -> list[Any] | None:
    return [False, True] if spec.get("type") == "bool" else spec.get("choices")


def decode(problem: Problem, point: Point) -> Values:
    values: Values = {}
    for (name, spec), u in zip(problem.params.items(), np.clip(point, 0, 1 - 1e-12).tolist()):
        if choices := options(spec):
            values[name] = choices[int(u * len(choices))]
        elif spec.get("type") == "int":
            values[name] = spec["min"] + int(u * (spec["max"] - spec["min"] + 1))
        elif spec.get("scale") == "log":
            values[name] = spec["min"] * (spec["max"] / spec["min"]) ** u
        else:
            values[name] = spec["min"] + u * (spec["max"] - spec["min"])
    return values


def fresh(rng: Generator, count: int) -> list[int]:
    return [int(seed) for seed in rng.integers(0, 2**31, count)]


def mean_score(problem: Problem, values: Values, seeds: list[int]) -> float:
    return sum(problem.play(values, seed) for seed in seeds) / len(seeds)


def generation_costs(problem: Problem, points: Iterable[Point], games: int, rng: Generator) -> list[float]:
    seeds = fresh(rng, games)
    # The jitter breaks ties at random; on win/loss scores they would otherwise favour the first members.
    return [-mean_score(problem, decode(problem, point), seeds) + 1e-9 * rng.random() for point in points]


def pycma(problem: Problem, budget: int, rng: Generator, population: int | None, games: int) -> Values:
    settings = {"bounds": [0, 1], "verbose": -9, "seed": int(rng.integers(1, 2**30))}
    if population:
        settings["popsize"] = population
    search = cma.CMAEvolutionStrategy([0.5] * problem.size, 0.25, settings)
    for _ in range(budget // (search.popsize * games)):
        points = search.ask()
        search.tell(points, generation_costs(problem, points, games, rng))
        if search.sigma * max(search.D) < 1e-9:
            break
    return decode(problem, search.result.xfavorite)


def lra_cma(problem: Problem, budget: int, rng: Generator, games: int) -> Values:
    bounds = np.array([[0.0, 1.0]] * problem.size)
    search = cmaes.CMA(np.full(problem.size, 0.5), 0.25, bounds, 10, int(rng.integers(2**30)), lr_adapt=True)
    for _ in range(budget // (search.population_size * games)):
        points = [search.ask() for _ in range(search.population_size)]
        search.tell(list(zip(points, generation_costs(problem, points, games, rng))))
    return decode(problem, search.mean)


def optuna_tpe(problem: Problem, budget: int, rng: Generator, trials: int) -> Values:
    def suggest(trial: optuna.Trial, name: str, spec: Spec) -> object:
        if choices := options(spec):
            return trial.suggest_categorical(name, choices)
        if spec.get("type") == "int":
            return trial.suggest_int(name, spec["min"], spec["max"])
        return trial.suggest_float(name, spec["min"], spec["max"], log=spec.get("scale") == "log")

    seeds = fresh(rng, budget // trials)
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=seeds[0]))
    study.optimize(
        lambda t: mean_score(problem, {n: suggest(t, n, s) for n, s in problem.params.items()}, seeds), trials
    )
    return dict(study.best_params)


def nevergrad_search(problem: Problem, budget: int, rng: Generator, name: str, trials: int) -> Values:
    space = nevergrad.p.Array(init=np.full(problem.size, 0.5), lower=0, upper=1)
    space.function.deterministic = False
    space.random_state.seed(int(rng.integers(2**30)))
    search = nevergrad.optimizers.registry[name](space, budget=trials)
    for _ in range(trials):
        candidate = search.ask()
        search.tell(candidate, -mean_score(problem, decode(problem, candidate.value), fresh(rng, budget // trials)))
    return decode(problem, search.provide_recommendation().value)


def spsa(problem: Problem, budget: int, rng: Generator, step: float, rate: float) -> Values:
    """Fishtest's schedule. Score differences are divided by their running size, as only wins are bounded."""
    point, pairs, squares = np.full(problem.size, 0.5), budget // 2, 1e-12
    for k in range(1, pairs + 1):
        reach = step * (pairs / k) ** 0.101
        gain = rate * step**2 * (1.1 * pairs / (0.1 * pairs + k)) ** 0.602
        signs, seed = rng.choice((-1, 1), problem.size), fresh(rng, 1)[0]
        lead = problem.play(decode(problem, point + reach * signs), seed)
        lead -= problem.play(decode(problem, point - reach * signs), seed)
        squares += lead * lead
        point = np.clip(point + gain / reach * lead / math.sqrt(squares / k) * signs, 0, 1)
    return decode(problem, point)


def classic_ga(problem: Problem, budget: int, rng: Generator, population: int, games: int) -> Values:
    """Roulette, one-point crossover, one-gene mutation under cooling heat; answers with the best score seen."""

    def rate(points: Point) -> Point:
        return np.array([mean_score(problem, decode(problem, point), fresh(rng, games)) for point in points])

    pool, heat, children = rng.random((population, problem.size)), 1.0, round(0.95 * population)
    scores = rate(pool)
    for _ in range((budget // games - population) // children):
        chances = scores - min(0, scores.min()) + 1e-9
        left, right = rng.choice(population, (2, children), p=chances / chances.sum())
        young = np.where(
            np.arange(problem.size) < rng.integers(0, problem.size, (children, 1)), pool[left], pool[right]
        )
        for child in np.flatnonzero(rng.random(children) < 0.1):
            gene = rng.integers(problem.size)
            young[child, gene] = rng.uniform(*np.clip(young[child, gene] + np.array([-0.3, 0.3]) * heat, 0, 1))
        elite = np.argsort(scores)[children:]
        pool, scores, heat = np.vstack([young, pool[elite]]), np.r_[rate(young), scores[elite]], heat * 0.99
    return decode(problem, pool[scores.argmax()])


def peers(budget: int) -> dict[str, Peer]:
    root = round(math.sqrt(budget))
    return {
        "classic GA": partial(classic_ga, population=root, games=root // 20),
        "pycma default, 1 game": partial(pycma, population=None, games=1),
        "pycma default, several games": partial(pycma, population=None, games=root // 5),
        "pycma large population": partial(pycma, population=2 * root, games=1),
        "pycma huge population": partial(pycma, population=5 * root, games=1),
        "LRA-CMA 1 game": partial(lra_cma, games=1),
        "LRA-CMA 4 games": partial(lra_cma, games=4),
        "Optuna TPE": partial(optuna_tpe, trials=200),
        "Nevergrad NGOpt": partial(nevergrad_search, name="NGOpt", trials=500),
        "Nevergrad TBPSA": partial(nevergrad_search, name="TBPSA", trials=min(budget, 2500)),
        "SPSA fishtest steps": partial(spsa, step=0.05, rate=0.002),
        "SPSA wide steps": partial(spsa, step=0.1, rate=2 / root),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("problems", type=Path)
    parser.add_argument("--only", default="", help="the beginnings of peers' names, with commas between")
    args = parser.parse_args()
    print("problem,games,peer,regret")
    for name, kind in load_problems(args.problems).items():
        for budget in BUDGETS:
            for peer, search in peers(budget).items():
                if peer.startswith(tuple(args.only.split(","))):
                    runs = ((kind(instance), np.random.default_rng(instance)) for instance in range(INSTANCES))
                    regrets = [problem.regret(search(problem, budget, rng)) for problem, rng in runs]
                    print(f'{name},{budget},"{peer}",{np.mean(regrets):.4g}', flush=True)


if __name__ == "__main__":
    main()
