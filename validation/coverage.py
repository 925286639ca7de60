"""Counts how often calibrate's 95% intervals hold the truth, on made-up trials of maize.

Usage: python validation/coverage.py [TRIALS]
"""

import math
import random
import statistics
import subprocess
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

from runs import PROGRAM, on_all_cores, table

RANGES = {
    "development.flowering_cd": (500.0, 900.0),
    "photosynthesis.max_rate_umol_m2_s": (20.0, 50.0),
    "leaves.blade.length_m*": (0.7, 1.2),
}
SCENE = """Scene(version: 1, sowing: "2025-05-01", days: 90, site: (latitude_deg: 42), collisions: Off, light: BeerLambert,
    weather: Constant(tmin_c: 17, tmax_c: 29, srad_mj_m2: 21),
    plantings: [(species: "maize", layout: Rows(rows: 1, per_row: 2, row_spacing_m: 0.76, plants_per_m2: 8))])"""
SAMPLED_DAYS = [29, 44, 59, 74, 89]
ERROR_SHARE = 0.1
ERROR_DAYS = 2.0


def run(folder: Path, *arguments: str) -> None:
    subprocess.run([PROGRAM, *arguments, "--threads", "1"], cwd=folder, capture_output=True, check=True)


def observe(folder: Path, truth: dict[str, float], dice: random.Random) -> None:
    """The field grows from a random seed that the calibration never uses."""
    (folder / "truth.csv").write_text(",".join(truth) + "\n" + ",".join(map(str, truth.values())) + "\n")
    seed = str(dice.randrange(10**6, 10**7))
    options = ["--cases", "truth.csv", "--seed", seed, "--replicates", "1", "--keep-daily", "--out", "truth"]
    run(folder, "sweep", "field.ron", *options)
    days = table(next(folder.glob("truth/daily/*.csv")))
    flowering = date.fromisoformat(table(folder / "truth/seasons.csv")[0]["flowering_date"])
    lines = ["date,lai,shoot_g_m2,flowering_date"]
    for index in SAMPLED_DAYS:
        noisy = [float(days[index][name]) * math.exp(dice.gauss(0, ERROR_SHARE)) for name in ("lai", "shoot_g_m2")]
        seen = flowering + timedelta(round(dice.gauss(0, ERROR_DAYS))) if index == SAMPLED_DAYS[-1] else ""
        lines.append(",".join(map(str, [days[index]["date"], *noisy, seen])))
    (folder / "seen.csv").write_text("\n".join(lines) + "\n")


def trial(number: int) -> list[tuple[bool, float]]:
    """For each parameter, whether its interval holds the truth, and the share of its range that it spans."""
    dice = random.Random(number)
    truth = {path: dice.uniform(*ends) for path, ends in RANGES.items()}
    ranges = [word for path, (low, high) in RANGES.items() for word in ("--range", f"{path}={low}..{high}")]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "field.ron").write_text(SCENE)
        observe(folder, truth, dice)
        run(folder, "calibrate", "--trial", "field.ron", "seen.csv", *ranges, "--budget", "100", "--out", "fit")
        intervals = [(float(row["low_95"]), float(row["high_95"])) for row in table(folder / "fit/parameters.csv")]
    return [
        (low <= truth[path] <= high, (high - low) / (RANGES[path][1] - RANGES[path][0]))
        for path, (low, high) in zip(RANGES, intervals, strict=True)
    ]


def main(count: int) -> None:
    trials = on_all_cores(trial, range(count))
    print("| Parameter | Intervals that hold the truth | Their mean share of the range |\n|---|---|---|")
    for path, results in zip(RANGES, zip(*trials, strict=True), strict=True):
        held, width = sum(result[0] for result in results), statistics.mean(result[1] for result in results)
        print(f"| `{path}` | {held} of {count} | {width:.0%} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 40)
