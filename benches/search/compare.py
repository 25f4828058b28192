"""Measures `tune`'s default search against the best peer on each problem and budget.

    python3 compare.py PATH/TO/tune [--only duel8,hills8] [--set search.heat=0.5]
    python3 compare.py PATH/TO/tune --problems further.py --peers further-peers.csv

A ratio is our mean regret over the best peer's, with the same number of games: 0.5 means
half as far from the optimum. The last line is the geometric mean of the ratios.
"""

import argparse
import csv
import json
import os
import runpy
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import fmean, geometric_mean

from problems import Problem, Spec

BUDGETS = (1_000, 10_000)
INSTANCES = 12
HERE = Path(__file__).resolve().parent


def load_problems(path: Path) -> dict[str, type[Problem]]:
    return dict(runpy.run_path(str(path))["PROBLEMS"])


def config_text(worker: list[str], params: dict[str, Spec]) -> str:
    lines = ["[bot]", f"worker = {json.dumps(worker)}"]
    for name, spec in params.items():
        lines += [f"[params.{name}]", *(f"{key} = {json.dumps(value)}" for key, value in spec.items())]
    return "\n".join(lines)


def tuned_regret(args: argparse.Namespace, name: str, kind: type[Problem], games: int, instance: int) -> float:
    problem = kind(instance)
    worker = [sys.executable, "-B", str(args.problems.resolve()), name, str(instance)]
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "bench.toml")
        config.write_text(config_text(worker, problem.params))
        command = [args.tune, "--config", config, "--out", Path(folder, "run"), "--games", games, "--seed", instance]
        command += ["--jobs", 1, "--json", *(word for setting in args.set for word in ("--set", setting))]
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{name}: tune failed: {done.stderr.strip()[-300:]}")
    result = json.loads(done.stdout)
    if result["search_games"] > games:
        sys.exit(f"{name}: {result['search_games']} games played on a budget of {games}")
    return problem.regret(result["params"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tune")
    parser.add_argument("--problems", type=Path, default=HERE / "problems.py")
    parser.add_argument("--peers", type=Path, default=HERE / "peers.csv")
    parser.add_argument("--only", type=lambda names: names.split(","))
    parser.add_argument("--set", action="append", default=[])
    args = parser.parse_args()

    with args.peers.open() as file:
        rows = list(csv.DictReader(file))
    ratios = []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for name, kind in load_problems(args.problems).items():
            if args.only and name not in args.only:
                continue
            for games in BUDGETS:
                ours = fmean(pool.map(partial(tuned_regret, args, name, kind, games), range(INSTANCES)))
                rivals = [row for row in rows if (row["problem"], int(row["games"])) == (name, games)]
                best, peer = min((float(row["regret"]), row["peer"]) for row in rivals)
                ratios.append(ours / best)
                figures = f"ours {ours:9.3f}  best peer {best:9.3f}  ratio {ours / best:5.2f}"
                print(f"{name:11}{games:6}  {figures}  ({peer})", flush=True)
    print(f"worst {max(ratios):.2f}, geometric mean {geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    main()
