"""Embree's row for the table of `rays.rs`, on the same triangles and rays. For Linux.

pip install embreex==4.4.0.post1 numpy
cargo bench --no-default-features --bench rays -- FOLDER && python benches/embree.py FOLDER
"""

import os
import sys
import timeit
from pathlib import Path


def main(folder: Path) -> None:
    # Embree builds on every core that it may use.
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    import numpy
    from embreex import mesh_construction, rtcore_scene

    triangles = numpy.fromfile(folder / "triangles.f32", "<f4").reshape(-1, 3, 3)
    rays = numpy.fromfile(folder / "rays.f32", "<f4").reshape(-1, 2, 3)
    origins, directions = rays[:, 0].copy(), rays[:, 1].copy()

    def build() -> rtcore_scene.EmbreeScene:
        scene = rtcore_scene.EmbreeScene()
        mesh_construction.TriangleMesh(scene, triangles)
        # The tree is built for the first ray.
        scene.run(origins[:1], directions[:1])
        return scene

    scene = build()
    build_s, first_s, any_s = (
        min(timeit.repeat(job, number=1, repeat=3))
        for job in (
            build,
            lambda: scene.run(origins, directions),
            lambda: scene.run(origins, directions, query="OCCLUDED"),
        )
    )
    hits = int((scene.run(origins, directions) >= 0).sum())
    print(
        f"| Embree | {1e3 * build_s:.0f} | {1e9 * first_s / len(rays):.0f} | {1e9 * any_s / len(rays):.0f} | {hits} |"
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
