import importlib.util
import pickle
import traceback
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import crownshy
from crownshy import Process, Scene, Simulation

BUILT_IN = {
    "leaf_model": crownshy.leaf_exchange,
    "sink_strength": crownshy.sink_strength,
    "bud_break": crownshy.bud_break,
    "final_size": crownshy.final_size,
    "leaf_death": crownshy.leaf_death,
}


def soybean(days=40, **functions):
    return Simulation(Scene("soybean", days=days), **functions)


def halved(leaves):
    return {"assimilation_umol_m2_s": 0.5 * crownshy.leaf_exchange(leaves)["assimilation_umol_m2_s"]}


@pytest.mark.parametrize("rule", BUILT_IN)
def test_the_built_in_rule_through_python_grows_the_same_plant(rule):
    own = soybean(55, **{rule: BUILT_IN[rule]}).run()
    pd.testing.assert_frame_equal(own.daily(), soybean(55).run().daily(), rtol=1e-5)


def test_a_changed_term_reaches_the_built_in_rule():
    def rich_air(leaves):
        return crownshy.leaf_exchange(leaves | {"co2_ppm": 2 * leaves["co2_ppm"]})

    doubled = Simulation(Scene("soybean", days=30, co2_ppm=840)).run().summary()["shoot_g_m2"]
    assert soybean(30, leaf_model=rich_air).run().summary()["shoot_g_m2"] == pytest.approx(doubled, rel=1e-4)
    unbranched = soybean(bud_break=lambda buds: crownshy.bud_break(buds | {"chance": 0})).run()
    assert unbranched.plants()["branches"][0] == 0 < soybean().run().plants()["branches"][0]


def test_a_leaf_outside_a_run_has_the_commands_keys_and_can_be_held():
    leaves = {"par_umol_m2_s": [0, 500, 1500], "radiation_w_m2": 200, "air_c": 25, "vapour_kpa": 1.8, "co2_ppm": 420}
    leaves["wind_m_s"] = 2
    free = crownshy.leaf_exchange(leaves, "maize")
    assert set(free) == set(crownshy.leaf("maize")) and np.all(np.diff(free["assimilation_umol_m2_s"]) > 0)
    held = crownshy.leaf_exchange(leaves | {"held_conductance_mol_m2_s": 0.02, "held_leaf_c": 30}, "maize")
    assert list(held["conductance_mol_m2_s"]) == [0.02] * 3 and list(held["leaf_c"]) == [30] * 3
    assert held["assimilation_umol_m2_s"][2] < 0.5 * free["assimilation_umol_m2_s"][2]
    with pytest.raises(crownshy.Error, match="needs a scene"):
        crownshy.leaf_exchange(leaves)


def test_an_exception_comes_back_as_it_was_raised_and_the_day_can_be_tried_again():
    raised, is_broken = LookupError("mine"), True

    def fragile(leaves):
        if is_broken and leaves["day"][0] == 20:
            raise raised
        return crownshy.leaf_exchange(leaves)

    run = soybean(30, leaf_model=fragile)
    with pytest.raises(LookupError) as caught:
        run.run()
    assert caught.value is raised and traceback.extract_tb(raised.__traceback__)[-1].name == "fragile"
    whole = soybean(30, leaf_model=crownshy.leaf_exchange).run(19)
    assert run.day == 19 and run.organs().equals(whole.organs()) and run.summary() == whole.summary()
    is_broken = False
    assert run.run().daily().equals(whole.run().daily())


@pytest.mark.parametrize(
    ("rule", "spoil", "problem"),
    [
        ("leaf_model", lambda own: own["leaf_c"], "must give a dict"),
        ("leaf_model", lambda own: own | {"leaf_c": own["leaf_c"][1:]}, "leaf_c has the shape"),
        ("leaf_model", lambda own: own | {"assimilation_umol_m2_s": own["leaf_c"] * np.nan}, "assimilation.*finite"),
        ("leaf_model", lambda own: own | {"asimilation": own["leaf_c"]}, "`asimilation`"),
        ("leaf_model", lambda own: own | {"transpiration_mmol_m2_s": -own["leaf_c"]}, "from 0"),
        ("sink_strength", lambda own: 2.0, r"shape \(\)"),
        ("sink_strength", lambda own: own * np.inf, "finite"),
        ("sink_strength", lambda own: None, "NoneType"),
        ("bud_break", lambda own: own * 0.5 + 0.2, "true or false"),
        ("final_size", lambda own: own * 1000, "in metres"),
        ("leaf_death", lambda own: own[:, None], "shape"),
        ("leaf_death", lambda own: own + 2, "from 0"),
    ],
)
def test_a_bad_result_is_refused_with_the_functions_name_and_the_day(rule, spoil, problem):
    def my_rule(cases):
        return spoil(BUILT_IN[rule](cases))

    run = soybean(**{rule: my_rule})
    with pytest.raises(crownshy.Error, match=problem) as caught:
        run.run()
    assert f"`my_rule`, on day {run.day + 1}:" in str(caught.value)


def test_a_saved_run_asks_for_its_function_and_a_copy_keeps_it(tmp_path, command):
    run = soybean(30, leaf_model=halved).run(20)
    run.save(tmp_path / "run.save")
    with pytest.raises(crownshy.Error, match="`halved` as its leaf_model"):
        Simulation.resume(tmp_path / "run.save", sink_strength=crownshy.sink_strength)
    assert "leaf_model" in command("grow", "--resume", "run.save", "--out", "out", status=2).stderr
    copies = [Simulation.resume(tmp_path / "run.save", leaf_model=halved), run.fork(), pickle.loads(pickle.dumps(run))]
    assert all(copy.run().daily().equals(run.run().daily()) for copy in copies)


def test_a_function_may_use_the_package_but_not_its_own_run():
    run = soybean(12, final_size=lambda organs: crownshy.final_size(organs) * Scene("maize", days=1).days)
    assert run.run().day == 12
    run = soybean(final_size=lambda organs: run.organs())
    with pytest.raises(crownshy.Error, match="cannot use the run"):
        run.run()


def test_a_disease_spreads_to_near_plants_and_its_values_reach_every_output(tmp_path):
    spec = importlib.util.spec_from_file_location("disease", Path(__file__).parents[1] / "examples/leaf_disease.py")
    example = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(example)
    scene = Scene(
        "soybean", {"plantings.0.layout": "Positions(at_m: [(0, 0), (0.2, 0), (3, 0)])"}, days=60, period_m=(6, 1)
    )
    run = Simulation(scene, processes=[example.disease]).run(45)
    run.save(tmp_path / "run.save")
    organs = run.run().organs()
    first, near, far = organs.groupby("plant")["lesion_share"].sum()
    assert first > 0 and near > 0 and far == 0
    green = organs.query("kind == 'blade' and not dead").eval("area_m2 * green_share").sum()
    assert run.summary()["leaf_area_m2"] == pytest.approx(green, rel=1e-4)
    assert run.plants()["shoot_g"][0] < 0.99 * Simulation(scene).run().plants()["shoot_g"][0]
    assert run.daily()["mean_lesion_share"].iloc[-1] > 0

    assert (run.picture(size=(96, 64), colour="lesion_share").rgb != run.picture(size=(96, 64), colour="age").rgb).any()
    run.write(tmp_path / "out", "obj,mtg", colour="lesion_share")
    assert "lesion_share\tREAL" in (tmp_path / "out/scene.mtg").read_text()
    with pytest.raises(crownshy.Error, match="leaf spot"):
        Simulation.resume(tmp_path / "run.save")
    assert Simulation.resume(tmp_path / "run.save", processes=[example.disease]).run().organs().equals(organs)


@pytest.mark.parametrize(
    ("step", "problem"),
    [
        (lambda organs, today: {"mass_g": 0 * organs["mass_g"]}, "set `mass_g`"),
        (lambda organs, today: {"green_share": organs["green_share"] * 2}, "from 0 to 1"),
        (lambda organs, today: {"dose": organs["dose"][1:]}, "dose has the shape"),
        (lambda organs, today: {"dose": organs["dose"] + np.nan}, "finite"),
    ],
)
def test_a_process_cannot_write_what_would_break_the_run(step, problem):
    with pytest.raises(crownshy.Error, match=f"`mine`, on day .*{problem}"):
        soybean(processes=[Process("mine", step, ["dose"])]).run()


def test_a_value_needs_a_plain_name_of_its_own():
    for name in ["mass_g", "=1+1", "a\tb", "light"]:
        with pytest.raises(crownshy.Error, match="a name of its own"):
            soybean(processes=[Process("mine", lambda organs, today: None, [name])])
