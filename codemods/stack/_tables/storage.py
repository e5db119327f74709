"""h5py, PyYAML and joblib. What depends on how an HDF5 file is used is in `h5py-calls`."""

from chainercompat.migration.api.libraries import H5PY, JOBLIB, PYYAML

from .._rows import CALLS, Default, Function, KeywordRenamed, Removed, Row

ROWS: list[Row] = [
    Removed(H5PY["3.0"], "h5py.highlevel", "`h5py` itself"),
    Default(
        PYYAML["5.1"],
        Function("yaml", "dump dump_all safe_dump safe_dump_all"),
        "default_flow_style",
        "None",
        "flat lists and mappings are written with a line for each item",
    ),
    Default(
        PYYAML["6.0"],
        Function("yaml", "load load_all", "stream, Loader"),
        "Loader",
        "{@yaml.Loader}",
        "a loader is required; this is the old one, so trust the file",
        rule=CALLS,
        is_silent=False,
    ),
    KeywordRenamed(JOBLIB["1.2"], Function("joblib", "Memory"), "cachedir", "location"),
]
