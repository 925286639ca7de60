"""The same scene and random seed give the same season in a browser as on the command line."""

import csv

import pytest
from conftest import DESKTOP, WEB, native
from places import Desktop

SCENES = WEB.parent / "assets/scenes"
STAKE = 'obstacles: [(model: "stake", position_m: (0.05, 0.0, 0.0))], events: [(day: 1, action: Tie())], '
# Contact widens a difference in the last digit into another plant.
STAKED_TOMATO = (SCENES / "tomato.ron").read_text().replace("plantings:", STAKE + "plantings:")
FIELD_WITH_A_SOIL = (SCENES / "maize-drought.ron").read_text()


def rows(path):
    with open(path, encoding="utf-8") as table:
        return list(csv.DictReader(table))


@pytest.mark.parametrize(
    ("text", "days"), [(STAKED_TOMATO, 130), (FIELD_WITH_A_SOIL, 150)], ids=["staked tomato", "field with a soil"]
)
def test_a_season_is_the_command_lines_cell_for_cell(visit, tmp_path, text, days):
    scene = tmp_path / "season.ron"
    scene.write_text(text)
    native("grow", scene, "--out", tmp_path / "native")
    wanted = rows(tmp_path / "native/daily.csv")

    tab = visit(DESKTOP).open("untitled - day 45")
    tab.drop(scene)
    tab.wait_for_title("season.ron - day")
    got = rows(tab.download(tmp_path, Desktop.EXPORT, Desktop.DAILY_FIGURES))

    assert len(got) == len(wanted) == days
    # A lone plant's own figures follow.
    assert list(got[0])[: len(wanted[0]) + 2] == ["run", *wanted[0], "name"]
    differences = [
        f"day {theirs['day']}, {column}: {ours[column]} in the browser, {cell} on the command line"
        for ours, theirs in zip(got, wanted, strict=True)
        for column, cell in theirs.items()
        if ours[column] != cell
    ]
    assert not differences, f"{len(differences)} cells differ, from {differences[0]}, to {differences[-1]}"
