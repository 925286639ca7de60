"""A leaf spot that spreads to near leaves and takes their green area. Its rates are made up."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import crownshy

FIRST_DAY = 30
GROWTH_PER_DAY = 0.4
# A square metre of lesions infects a leaf beside it at this rate, which falls off over this distance.
INFECTIONS_PER_M2_DAY = 200.0
SPLASH_M = 0.08


def leaf_spot(organs: dict[str, NDArray[Any]], today: dict[str, Any]) -> None:
    lesions = organs["lesion_share"]
    leaves = (organs["kind"] == "blade") & organs["is_drawn"] & ~organs["is_dead"]
    if today["day"] == FIRST_DAY:
        lesions[leaves & (organs["plant"] == 0)] = 0.02

    place_m = np.column_stack([organs["x_m"], organs["y_m"], organs["z_m"]])
    sick, sound = np.flatnonzero(leaves & (lesions > 0)), np.flatnonzero(leaves & (lesions == 0))
    apart_m = place_m[sound, None] - place_m[None, sick]
    if today["period_m"]:
        apart_m[..., ::2] -= np.round(apart_m[..., ::2] / today["period_m"]) * today["period_m"]
    spores = np.exp(-np.linalg.norm(apart_m, axis=2) / SPLASH_M) @ (lesions * organs["area_m2"])[sick]
    lesions[sound[organs["luck"][sound] < 1 - np.exp(-INFECTIONS_PER_M2_DAY * spores)]] = 0.005

    warmth = np.clip((today["tmin_c"] + today["tmax_c"] - 20) / 30, 0, 1)
    lesions[sick] += warmth * GROWTH_PER_DAY * lesions[sick] * (1 - lesions[sick])
    organs["green_share"][:] = 1 - lesions
    organs["is_dead"] |= lesions > 0.8


disease = crownshy.Process("leaf spot", leaf_spot, values=["lesion_share"])

if __name__ == "__main__":
    scene = crownshy.Scene("soybean", days=90, period_m=(4, 1))
    scene.set("plantings.0.layout", "Positions(at_m: [(0, 0), (0.3, 0), (0.6, 0), (2, 0)])")
    healthy, diseased = (crownshy.Simulation(scene, processes=own).run() for own in ([], [disease]))
    blades = diseased.organs().query("kind == 'blade'")
    print(blades.groupby("plant")["lesion_share"].mean().round(3))
    for name, run in [("healthy", healthy), ("diseased", diseased)]:
        print(f"{name}: {run.summary()['leaf_area_m2']:.2f} m² of green leaf, {run.summary()['shoot_g_m2']:.0f} g/m²")
    diseased.picture("front", colour="lesion_share").save("leaf_disease.png")
