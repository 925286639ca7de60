import datetime
import json
import multiprocessing
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import crownshy
from crownshy import Scene, Simulation


def test_results_are_the_commands(command, tmp_path):
    command("grow", "maize-drought", "--days", 30, "--hourly", 30, "--out", "out")
    run = Simulation(Scene("maize-drought", days=30))
    rows = list(run)
    for name in ("daily", "plants", "organs", "profile", "soil", "hourly", "ranks"):
        expected = pd.read_csv(tmp_path / f"out/{name}.csv", dtype={"address": "str"})
        pd.testing.assert_frame_equal(getattr(run, name)(), expected, check_dtype=False)
    pd.testing.assert_frame_equal(pd.DataFrame(rows), run.daily())
    assert list(run.seasons().sowing_date) == [rows[0]["date"]]
    assert run.summary() == json.loads((tmp_path / "out/summary.json").read_text())
    run.write(tmp_path / "written")
    for name in ("daily.csv", "scene.obj"):
        assert (tmp_path / "written" / name).read_bytes() == (tmp_path / "out" / name).read_bytes()


def test_python_values_mean_what_their_text_does():
    text = Scene(
        sowing="2025-06-01",
        days="25",
        plantings='[(species: "soybean-bragg", layout: Single(), parameters: (stem: (radius_m: [(0, 0.001), (4, 0.002)])))]',
    )
    curve = np.array([[0, 0.001], [4, 0.002]])
    planting = {"species": "soybean-bragg", "layout": "Single()", "parameters": {"stem": {"radius_m": curve}}}
    values = Scene(sowing=datetime.date(2025, 6, 1), days=np.float64(25), plantings=[planting])
    assert Simulation(text).run().organs().equals(Simulation(values).run().organs())


def test_a_steered_run_repeats_from_its_scene_and_leaves_its_fork_alone(tmp_path):
    run = Simulation(Scene(days=40)).run(until_day=25)
    fork = run.fork()
    run.apply("Top", rank=2)
    run.save(tmp_path / "run.save")
    copies = [Simulation.resume(tmp_path / "run.save"), pickle.loads(pickle.dumps(run)), Simulation(run.scene)]
    assert all(copy.run().organs().equals(run.run().organs()) for copy in copies)
    assert fork.run().daily().equals(Simulation(Scene(days=40)).run().daily())
    assert fork.summary()["height_m"] != run.summary()["height_m"]


def test_weather_and_observations_come_from_tables(tmp_path, monkeypatch):
    dates = pd.date_range("1999-05-01", periods=60)
    weather = pd.DataFrame({"tmin_c": 15.5, "tmax_c": np.linspace(22, 30, 60), "srad_mj_m2": 20}, index=dates)
    scene = Scene("maize", sowing=dates[0], days=30, weather=weather)
    scene.save(tmp_path / "scene.ron")
    monkeypatch.chdir(tmp_path)
    weather.to_csv("weather.csv", index_label="date")
    from_file = Scene("maize", sowing=dates[0], days=30, weather=Path("weather.csv"))
    run = Simulation(scene).run()
    assert np.allclose(run.daily()["tmax_c"], weather["tmax_c"][:30])
    for other in (from_file, Scene("scene.ron"), pickle.loads(pickle.dumps(scene))):
        assert Simulation(other).run().daily().equals(run.daily())
    observed = run.daily().loc[[20, 25], ["date", "height_m"]].assign(height_m=lambda table: table["height_m"] + 0.1)
    assert run.compare(observed).loc["height_m", "bias"] == pytest.approx(-0.1, abs=1e-6)


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: Scene(dayz=3), "days"),
        (lambda: Scene("no-such.ron"), "no-such.ron"),
        (lambda: Scene(co2_ppm=float("nan")), "co2_ppm"),
        (lambda: Scene(days=object()), "cannot stand"),
        (lambda: Scene(weather=pd.DataFrame({"date": ["2025-05-20"], "tmin_c": [3]})), "weather table"),
        (lambda: Simulation().apply("Thin", plant=4), "no plant 4"),
        (lambda: Simulation(Scene(days=1)).run().apply("Harvest"), "has ended"),
        (lambda: Simulation().soil(), "no such table"),
        (lambda: Simulation().picture(size=(10, 10)), "from 64 to 4096"),
        (lambda: Simulation().scan((1, 2)), "three numbers"),
        (lambda: crownshy.check(np.eye(3), [[0, 1, 3]]), "names vertex 3"),
        (lambda: crownshy.light(np.eye(3) * np.nan, [[0, 1, 2]]), "not a finite"),
        (lambda: crownshy.light(np.eye(3), [[0, 1, 2]], reflectance=2), "from 0 to 1"),
    ],
)
def test_a_mistake_raises_the_packages_error(mistake, words):
    with pytest.raises(crownshy.Error, match=words) as raised:
        mistake()
    assert isinstance(pickle.loads(pickle.dumps(raised.value)), crownshy.Error)


def height_m(scene):
    return Simulation(scene).run().summary()["height_m"]


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_other_processes_grow_the_same(method):
    scenes = [Scene("soybean-field", days=25, random_seed=seed) for seed in (1, 2)]
    expected = list(map(height_m, scenes))
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map_async(height_m, scenes).get(timeout=120) == expected


def test_other_threads_run_during_a_step():
    run, order, go = Simulation("soybean-field").run(until_day=40), [], threading.Event()
    thread = threading.Thread(target=lambda: go.wait() and order.append("other"))
    thread.start()
    # Python itself now never hands the GIL over.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    go.set()
    run.run(until_day=55)
    order.append("grown")
    sys.setswitchinterval(interval)
    thread.join()
    assert order == ["other", "grown"]


def test_ctrl_c_leaves_a_run_that_can_be_read():
    program = """
import crownshy
run = crownshy.Simulation("birch-grove")
try:
    print(flush=True)
    run.run()
except KeyboardInterrupt:
    print(len(run.daily()) == run.day < run.scene.days)
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, text=True) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        assert child.stdout.read() == "True\n"


def test_a_sweep_has_the_runs_of_its_cases(tmp_path):
    cases = pd.DataFrame({"genotype": ["NA", "short"], "stem.internode_length_m*": [1, 0.5]})
    scene = Scene(days=25)
    study = crownshy.sweep(scene, {"co2_ppm": [400, 700]}, cases=cases, replicates=1, keep_daily=True, out=tmp_path)
    scene.set("co2_ppm", 700)
    days = study.daily().query("genotype == 'NA' and co2_ppm == 700")
    assert list(days["lai"]) == list(Simulation(scene).run().daily()["lai"])
    assert study.results["height_m"][3] < study.results["height_m"][1]
    with pytest.raises(crownshy.Error, match="co2_ppm"):
        crownshy.sweep(scene, {"co2_ppm": [-1]}, out=tmp_path)


@pytest.mark.parametrize(
    ("name", "words"), [("irrigation", "watered"), ("sensitivity", "mu_star"), ("population", "unbranched")]
)
def test_an_example_runs(name, words, tmp_path):
    script = Path(__file__).parents[1] / "examples" / f"{name}.py"
    assert (
        words
        in subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    )


def test_every_column_of_a_run_is_declared_with_its_unit():
    declared = crownshy.columns().set_index(["file", "name"])
    daily = crownshy.Simulation("maize-drought").run(until_day=2).daily()
    assert set(daily.columns) <= set(declared.loc["daily.csv"].index)
    assert declared.loc[("daily.csv", "soil_water_mm"), "unit"] == "mm"
