# /// script
# dependencies = ["scipy"]
# ///
"""Writes the values that the statistics are tested against: uv run make.py > scipy.json"""

import json

import numpy as np
import scipy
from scipy import optimize, special, stats

TABLES = [(0, 0, 1), (1, 0, 1), (0, 3, 3), (5, 0, 8), (6, 0, 40), (0, 0, 50), (7, 7, 30), (12, 5, 85), (2, 15, 278)]
LARGE = [(700, 610, 5000)]


def score_interval(wins: int, losses: int, pairs: int) -> list[float]:
    """SciPy has no interval for paired proportions, so this inverts the score test with a numerical likelihood."""

    def excess(difference: float) -> float:
        def cost(loss: float) -> float:
            shares = [loss + difference, loss, 1 - 2 * loss - difference]
            return -special.xlogy([wins, losses, pairs - wins - losses], shares).sum()

        bounds = (max(0, -difference), (1 - difference) / 2)
        loss = optimize.minimize_scalar(cost, bounds=bounds, options={"xatol": 1e-13}).x
        spread = np.sqrt(pairs * (2 * loss + difference * (1 - difference)))
        return abs(wins - losses - pairs * difference) - stats.norm.ppf(0.975) * spread

    seen = (wins - losses) / pairs
    return [end if seen == end else optimize.brentq(excess, seen + end * 1e-6, end * (1 - 1e-6)) for end in (-1, 1)]


def single(wins: int, losses: int, pairs: int) -> dict[str, object]:
    p = stats.binomtest(wins, wins + losses).pvalue if wins + losses else 1
    return {"wins": wins, "losses": losses, "pairs": pairs, "p": p, "interval": score_interval(wins, losses, pairs)}


def repeated(tasks: int, trials: int, gain: float) -> dict[str, object]:
    random = np.random.default_rng(tasks)
    ease = random.uniform(0, 1 - gain, tasks)
    baseline, compared = random.binomial(trials, ease), random.binomial(trials, ease + gain)
    data = ((compared - baseline) / trials,)
    many = {"n_resamples": 200_000, "rng": random, "batch": 10_000}
    return {
        "trials": trials,
        "baseline": "".join(map(str, baseline)),
        "compared": "".join(map(str, compared)),
        "exact": 2**tasks <= many["n_resamples"],
        "p": stats.permutation_test(data, np.mean, permutation_type="samples", **many).pvalue,
        "interval": list(stats.bootstrap(data, np.mean, method="percentile", **many).confidence_interval),
    }


found = {
    "scipy": scipy.__version__,
    "single": [single(*table) for table in TABLES + LARGE],
    "repeated": [repeated(*shape) for shape in [(8, 3, 0.3), (14, 5, 0.15), (50, 4, 0.07), (114, 4, 0.05)]],
}
print(json.dumps(found))
