"""A scene's values, and its tables."""

import pickle
import warnings

import pandas as pd
import pytest

import crownshy
from crownshy import Choice, Scene, Simulation

BLADE = "plantings.0.parameters.leaves.blade"
WEATHER = pd.DataFrame(
    {"tmin_c": 15.0, "tmax_c": 27.0, "srad_mj_m2": 20.0, "rain_mm": 1.0}, pd.date_range("2024-01-01", "2025-12-31")
).add(pd.Series(range(731), pd.date_range("2024-01-01", "2025-12-31")) % 5 / 2, axis=0)
SOIL = pd.DataFrame({"Depth (cm)": ["0-30", "30-90"], "Sand (%)": [60, 50], "Clay (%)": [10, 20]})


def log(mm):
    return pd.DataFrame({"Date": pd.to_datetime(["2025-05-22", "2025-05-25"]), "Irrigation (mm)": mm})


def irrigation_mm(scene):
    return Simulation(scene).run().daily()["irrigation_mm"].sum()


def test_get_gives_the_value_in_force():
    scene = Scene("rotation", {f"{BLADE}.length_m": [(1, 0.1), (5, 0.3)], f"{BLADE}.arch_deg": 40})
    assert scene.get("days") == 4260 and scene.get("sowing") == "2001-04-01" and scene.get("period_m") == (0.76, 0.5)
    assert scene.get(f"{BLADE}.length_m") == [(1, 0.1), (5, 0.3)] and scene.get(f"{BLADE}.arch_deg") == 40
    assert scene.get(BLADE)["colour"] == "#3E7A2C" and scene.get("observations") is None
    assert scene.get("plantings.0.when.at_the_latest") is True
    layout = scene.get("plantings.1.layout")
    assert (layout.name, layout["per_row"]) == ("Rows", 10) and pickle.loads(pickle.dumps(layout)) == layout
    scene.set("plantings.1.layout", layout | {"per_row": 4})
    assert scene.get("plantings.1.layout.per_row") == 4


@pytest.mark.parametrize(
    "example", ["maize-drought", "rotation", "glasshouse-tomato", "vineyard", "potato", "arabidopsis", "agrivoltaics"]
)
def test_set_takes_back_whatever_get_gives(example):
    scene = Scene(example)
    listed = crownshy.command("parameters")
    fields = [
        line.split("`")[1] for line in listed.split("\n## ")[1].split("\n### ")[0].splitlines() if line[:3] == "| `"
    ]
    paths = [*fields, *(f"plantings.0.parameters.{name}" for name in scene.get("plantings.0.parameters"))]
    assert {"weather", "events", "plantings", "plantings.0.parameters.leaves"} <= set(paths)
    before = {path: scene.get(path) for path in paths}
    for path, value in before.items():
        scene.set(path, value)
    assert {path: scene.get(path) for path in paths if path != "plantings"} == {
        path: value for path, value in before.items() if path != "plantings"
    }


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: Scene().get("dayz"), "Did you mean `days`"),
        (lambda: Scene().get(f"{BLADE}.lenght_m"), "Did you mean `length_m`"),
        (lambda: Scene().get("plantings.3.species"), "a list of 1"),
        (lambda: Scene().get("soil.texture"), "`soil` is None"),
        (lambda: Scene().get(""), "unknown field"),
        (lambda: Scene(events=log(5)), "can be tables"),
        (lambda: Scene(weather=WEATHER, soil=SOIL.drop(columns="Depth (cm)")), "soil table"),
        (lambda: Scene(weather=WEATHER, soil=SOIL, schedules=pd.DataFrame()), "table.csv"),
        (lambda: Scene().in_year(88), "in full"),
    ],
)
def test_a_mistake_names_its_cause(mistake, words):
    with pytest.raises(crownshy.Error, match=words):
        mistake()


def test_data_frames_grow_what_their_files_do(tmp_path):
    tables = {"weather": WEATHER.rename_axis("date").reset_index(), "soil": SOIL, "schedules": log(12)}
    for name, table in tables.items():
        table.to_csv(tmp_path / f"{name}.csv", index=False)
    from_files = Scene(days=12, **{name: tmp_path / f"{name}.csv" for name in tables})
    scene = Scene(days=12, **tables, observations=pd.DataFrame({"date": ["2025-05-30"], "lai": [0.1]}))
    expected = Simulation(from_files).run().daily()
    assert expected["irrigation_mm"].sum() == 24
    scene.save(tmp_path / "saved.ron")
    for same in (scene, pickle.loads(pickle.dumps(scene)), Scene(tmp_path / "saved.ron")):
        assert Simulation(same).run().daily().equals(expected)
    assert "lai" in (tmp_path / Scene(tmp_path / "saved.ron").get("observations")).read_text()


def test_a_table_replaces_only_its_own_field(tmp_path):
    WEATHER.rename_axis("date").to_csv(tmp_path / "weather.csv")
    log(1).to_csv(tmp_path / "log.csv", index=False)
    Scene(days=8, weather=tmp_path / "weather.csv", soil="Loam").save(tmp_path / "farm.ron")
    scene = Scene(tmp_path / "farm.ron", weather='File("weather.csv")', schedules=[{"file": "log.csv"}])
    scene.set("soil", {"file": SOIL, "water_share": 0.5})
    assert irrigation_mm(scene) == 2 and scene.get("soil.water_share") == 0.5
    scene.set("schedules", [log(10), *scene.get("schedules"), {"file": log(20)}])
    assert irrigation_mm(scene) == 62
    scene.set("schedules", log(3))
    scene.set("soil.file", SOIL.head(1))
    assert irrigation_mm(scene) == 6 and Simulation(scene).run().soil()["bottom_m"].max() == pytest.approx(0.3)
    assert Simulation(scene.in_year(2024)).step()["date"] == "2024-05-20"


def test_a_rotation_is_built_from_python(tmp_path):
    row = Choice("Rows", rows=1, per_row=1, row_spacing_m=0.3, plant_spacing_m=0.3)
    scene = Scene(
        sowing="2024-05-01",
        days=420,
        weather=WEATHER,
        soil=SOIL,
        period_m=(0.3, 0.3),
        plantings=[
            {"species": "lettuce", "layout": row, "every_years": 1},
            {"species": "maize", "layout": row, "sowing": pd.Timestamp("2024-07-01")},
        ],
        events=[
            {"date": "2024-06-10", "every_years": 1, "action": Choice("Clear", planting=0)},
            {"date": "2024-07-30", "action": Choice("Clear", planting=1)},
        ],
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        seasons = Simulation(scene).run().seasons()
        swept = crownshy.sweep(scene, {"co2_ppm": [scene.get("co2_ppm"), 700]}, replicates=1, out=tmp_path).seasons()
    assert list(seasons["species"]) == ["lettuce", "maize", "lettuce"]
    assert list(seasons["sowing_date"]) == ["2024-05-01", "2024-07-01", "2025-05-01"]
    assert list(swept["co2_ppm"][3:]) == [700] * 3
    pd.testing.assert_frame_equal(swept.loc[:2, seasons.columns], seasons)


def test_a_species_is_saved_with_its_plantings_parameters(tmp_path):
    Scene("maize", {f"{BLADE}.arch_deg": 12}).save_species(tmp_path / "flat.ron")
    assert Scene(tmp_path / "flat.ron").get(f"{BLADE}.arch_deg") == 12
