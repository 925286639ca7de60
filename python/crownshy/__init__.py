"""Virtual plants that grow day by day in 3D, with no organ passing through another.

>>> run = Simulation(Scene("maize", days=60)).run()
>>> run.daily().plot(x="day", y="lai")
"""

from ._core import Error, __version__
from ._imaging import Picture, PointCloud
from ._models import Mesh, check, light
from ._scene import Scene
from ._simulation import Simulation
from ._studies import Sweep, sweep
from ._tables import columns

__all__ = [
    "Error",
    "Mesh",
    "Picture",
    "PointCloud",
    "Scene",
    "Simulation",
    "Sweep",
    "__version__",
    "check",
    "columns",
    "light",
    "sweep",
]
