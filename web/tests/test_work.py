"""The hours of a day, a study, a rotation and a measured plant."""

import csv

import pytest
from conftest import DESKTOP, native
from places import Desktop

SHORT_SEASON = """Scene(version: 1, sowing: "2025-05-20", days: 20, site: (latitude_deg: 40),
    weather: Constant(tmin_c: 18, tmax_c: 28, srad_mj_m2: 20),
    plantings: [(species: "soybean", layout: Single(x_m: 0, z_m: 0))])"""
SHOOT = (
    "CODE:\tFORM-A\nCLASSES:\nSYMBOL\tSCALE\n$\t0\nP\t1\nU\t2\nE\t3\nMTG:\n"
    "TOPO\t\t\tXX\tYY\tZZ\tTopDia\n/P1\n^/U1\t\t\t100\t0\t0\n^/E1<<E3\t\t\t130\t0\t300\t12\n"
    "\t+U1/E1<E2\t\t130\t100\t300\t4\n^<U2/E1\t\t\t130\t0\t400\t3\n"
)
NOTE_THE_END_OF_A_WORKER = """(_) => {
    const { terminate } = Worker.prototype;
    Worker.prototype.terminate = function () {
        globalThis.hasEnded = true;
        terminate.call(this);
    };
}"""


def rows_of(path):
    with open(path, encoding="utf-8-sig") as table:
        return list(csv.DictReader(table))


def colours_in(tab, box):
    picture = tab.picture().crop(box)
    return picture.getcolors(picture.width * picture.height)


def violet_pixels(tab):
    pixels = colours_in(tab, Desktop.GROUND)
    return sum(count for count, (red, green, blue) in pixels if blue > red > green + 8)


def test_leaves_lose_their_light_at_night_and_a_picked_one_has_curves(visit):
    tab = visit(DESKTOP).open("untitled - day 45")
    leaves = tab.plant(Desktop.GROUND)
    green = set(leaves)
    around = [(dx, dy) for dx in (-6, 0, 6) for dy in (-6, 0, 6)]
    tab.press(next((x, y) for x, y in leaves if all((x + dx, y + dy) in green for dx, dy in around)))
    tab.wait_for_title("random seed 1, blade")
    tab.wait_until(
        "the curves", lambda: sum(count for count, colour in colours_in(tab, Desktop.CURVES) if max(colour) < 26) > 9000
    )

    tab.keys("l")
    tab.frames(10)
    assert violet_pixels(tab) < 300
    tab.keys(*["Shift+ArrowLeft"] * 8)
    tab.wait_until("leaves in the dark", lambda: violet_pixels(tab) > 2000)


def test_a_study_gives_a_sweeps_numbers_and_opens_its_runs(visit, tmp_path):
    scene = tmp_path / "short.ron"
    scene.write_text(SHORT_SEASON)
    native("sweep", scene, "--vary", "co2_ppm=290,355,420,485,550", "--replicates", 3, "--out", tmp_path / "sweep")
    tab = visit(DESKTOP).open("untitled - day 45")
    tab.drop(scene)
    tab.wait_for_title("short.ron - day 20")
    tab.press(Desktop.STUDY, Desktop.CARBON_DIOXIDE)
    tab.evaluate(NOTE_THE_END_OF_A_WORKER, 0)
    tab.press(Desktop.RUN_THE_STUDY)
    tab.wait_until("the end of the study", lambda: tab.evaluate("globalThis.hasEnded"))
    tab.frames()
    ours, sweeps = rows_of(tab.download(tmp_path, Desktop.SAVE_THE_STUDY)), rows_of(tmp_path / "sweep/results.csv")
    assert len(ours) == 15 and [row["shoot_g_m2"] for row in ours] == [row["shoot_g_m2"] for row in sweeps]
    tab.press(Desktop.SECOND_RESULT)
    tab.wait_for_title("short.ron* - day 20")
    tab.wait_for_title("random seed 2")


def test_a_fit_finds_the_value_that_made_the_observations(visit, tmp_path):
    path, truth = "plantings.0.parameters.photosynthesis.max_rate_umol_m2_s", 27
    scene = tmp_path / "short.ron"
    scene.write_text(SHORT_SEASON)
    native("grow", scene, "--set", f"{path}={truth}", "--export", "none", "--out", tmp_path / "truth")
    samples = [f"{day['date']},{day['shoot_g_m2']}" for day in rows_of(tmp_path / "truth/daily.csv")[13::2]]
    (tmp_path / "seen.csv").write_text("\n".join(["date,shoot_g_m2", *samples]))
    scene.write_text(SHORT_SEASON.replace("days: 20,", 'days: 20, observations: "seen.csv",'))
    tab = visit(DESKTOP).open("untitled - day 45")
    tab.drop(scene, tmp_path / "seen.csv")
    tab.wait_for_title("short.ron - day 20")
    tab.press(Desktop.STUDY, Desktop.FIT, Desktop.ADD_A_SETTING)
    tab.keys(*"max_rate")
    tab.frames()
    tab.press(Desktop.FIRST_FOUND, Desktop.RUNS_FOR_THE_SEARCH)
    tab.keys("Control+a", *"20", "Enter")
    tab.evaluate(NOTE_THE_END_OF_A_WORKER, 0)
    tab.press(Desktop.RUN_THE_FIT)
    tab.wait_until("the end of the fit", lambda: tab.evaluate("globalThis.hasEnded"))
    tab.frames()
    attempts = {row["phase"]: row for row in rows_of(tab.download(tmp_path, Desktop.SAVE_THE_FIT))}
    assert float(attempts["after"][path]) == pytest.approx(truth, rel=0.1)
    assert float(attempts["after"]["normalised_rmse"]) < 0.5 * float(attempts["before"]["normalised_rmse"])
    tab.press(Desktop.OPEN_THE_FITTED_RUN)
    tab.wait_for_title("short.ron* - day 20")


def test_a_next_crop_lengthens_the_run(visit, tmp_path):
    tab = visit(DESKTOP).open("untitled - day 45")
    tab.press(Desktop.WORK, Desktop.NEXT_CROP, Desktop.ADD_THE_CROP)
    tab.wait_for_title("untitled* - day")
    days = rows_of(tab.download(tmp_path, Desktop.EXPORT, Desktop.DAILY_FIGURES))
    leafy_years = {day["date"][:4] for day in days if float(day["leaf_area_m2"]) > 0.1}
    assert leafy_years == {"2025", "2026"}


def test_a_measured_plant_stays_through_a_reload(visit, tmp_path):
    (tmp_path / "tree.mtg").write_text(SHOOT)
    tab = visit(DESKTOP).open("untitled - day 45")
    tab.drop(tmp_path / "tree.mtg")
    tab.frames(10)
    tab.press(*Desktop.AS_AN_APPLE, *Desktop.IN_MILLIMETRES, Desktop.START_FROM_IT)
    tab.wait_for_title("* - day 1,")
    tab.frames(10)
    tab.open("* - day 1,")
    native(
        "grow",
        "--resume",
        tab.download(tmp_path, Desktop.FILE, Desktop.SAVE_THE_RUN),
        "--days",
        2,
        "--out",
        tmp_path / "on",
    )
    assert abs(float(rows_of(tmp_path / "on/daily.csv")[0]["height_m"]) - 0.4) < 0.05
