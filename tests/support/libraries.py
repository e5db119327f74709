"""Two environments with the libraries of the tables: those of 2017, and today's."""

from chainercompat.environments import Spec
from support import oracle

PACKAGES = (
    *("h5py", "matplotlib", "opencv-python-headless", "pandas", "pillow", "pyyaml"),
    *("scikit-image", "scikit-learn", "scipy"),
)
_OF_2017 = (
    *("h5py<2.8", "matplotlib<2.1", "numpy<1.14", "opencv-python-headless<4", "pandas<0.21"),
    *("pillow<4.2", "pyyaml<5.1", "scikit-image<0.14", "scikit-learn<0.19", "scipy<1.0"),
)
OLD, NEW = "libraries of 2017", "libraries of today"
oracle.STACKS[OLD] = Spec("1.24.0", "3.6", PACKAGES, constraints=_OF_2017)
oracle.STACKS[NEW] = Spec("7.8.1", packages=PACKAGES)
