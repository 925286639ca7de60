"""Virtual plants that grow day by day in 3D, with no organ passing through another.

>>> run = Simulation(Scene("maize", days=60)).run()
>>> run.daily().plot(x="day", y="lai")
"""

from ._command import command
from ._core import Error, __version__
from ._cuvette import LeafCurves, leaf, leaf_curves
from ._data_sets import DataSet, dataset
from ._equations import bud_break, fields, final_size, leaf_death, leaf_exchange, sink_strength
from ._imaging import Picture, PointCloud
from ._models import Mesh, check, inspect, light
from ._plots import Plot
from ._processes import Process
from ._scene import Scene
from ._searches import Calibration, Design, calibrate, design
from ._simulation import Simulation
from ._sizing import Sizing, species_from_table
from ._studies import Sweep, sweep
from ._tables import columns
from ._values import Choice

__all__ = [
    "Calibration",
    "Choice",
    "DataSet",
    "Design",
    "Error",
    "LeafCurves",
    "Mesh",
    "Picture",
    "Plot",
    "PointCloud",
    "Process",
    "Scene",
    "Simulation",
    "Sizing",
    "Sweep",
    "__version__",
    "bud_break",
    "calibrate",
    "check",
    "columns",
    "command",
    "dataset",
    "design",
    "fields",
    "final_size",
    "inspect",
    "leaf",
    "leaf_curves",
    "leaf_death",
    "leaf_exchange",
    "light",
    "sink_strength",
    "species_from_table",
    "sweep",
]
