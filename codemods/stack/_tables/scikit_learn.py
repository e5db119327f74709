"""scikit-learn."""

from chainercompat.migration.api.libraries import SCIKIT_LEARN
from chainercompat.migration.queries.surroundings import consumer
from chainercompat.migration.rules import Call

from .._conditions import absent, all_of, any_of, equals, given, is_a, unless
from .._rows import (
    Default,
    Function,
    KeywordRenamed,
    Moved,
    Removed,
    Rewritten,
    Risk,
    Row,
    moved,
)

_OLD, _NEW = "sklearn.cross_validation", "sklearn.model_selection"
_SPLIT = SCIKIT_LEARN["0.20"]
_DEFAULTS = SCIKIT_LEARN["0.22"]
_OLD_FOLDS = Function(_OLD, "KFold", "n, n_folds, shuffle, random_state")
_FOLDS = Function(_NEW, "KFold StratifiedKFold", "n_splits, shuffle, random_state")
_LOGISTIC = Function("sklearn.linear_model", "LogisticRegression")
_CROSS_VALIDATED = (
    Function(_NEW, "cross_val_score cross_val_predict"),
    Function(_NEW, "GridSearchCV RandomizedSearchCV"),
)
_MACHINES = (
    Function("sklearn.svm", "SVC", "C, kernel, degree, gamma"),
    Function("sklearn.svm", "SVR", "kernel, degree, gamma"),
)
_FORESTS = "RandomForestClassifier RandomForestRegressor ExtraTreesClassifier ExtraTreesRegressor"
_UNSHUFFLED = any_of(absent("shuffle"), equals("shuffle", False))
_STRATIFIED = "stratified folds hold other examples"


def _splits(splitter: str) -> str:
    """The old splitters were lists of folds."""
    return f"{{@builtins.list}}({{@{_NEW}.{splitter}.split({{@builtins.range}}({{n}})))"


def _is_one_against_the_rest(call: Call) -> bool:
    return consumer(call.node, call.file) == "sklearn.multiclass.OneVsRestClassifier"


ROWS: list[Row] = [
    *moved(_SPLIT, _OLD, "train_test_split cross_val_score cross_val_predict", _NEW),
    *moved(_SPLIT, "sklearn.grid_search", "GridSearchCV RandomizedSearchCV ParameterGrid", _NEW),
    Rewritten(
        _SPLIT,
        _OLD_FOLDS,
        _splits("KFold}({n_folds:3}, {...})"),
        when=any_of(unless(_UNSHUFFLED), absent("random_state")),
    ),
    Rewritten(
        _SPLIT,
        Function(_OLD, "ShuffleSplit", "n, n_iter, test_size, train_size, random_state"),
        _splits("ShuffleSplit}({n_iter:10}, test_size={test_size:0.1}, {...})"),
    ),
    Rewritten(_SPLIT, Function(_OLD, "LeaveOneOut", "n"), _splits("LeaveOneOut}()")),
    Removed(_SPLIT, _OLD, "`sklearn.model_selection`, whose splitters have a `split` method"),
    Removed(_SPLIT, "sklearn.grid_search", "`sklearn.model_selection`"),
    Removed(_SPLIT, "sklearn.learning_curve", "`sklearn.model_selection`"),
    Removed(_SPLIT, "sklearn.mixture.GMM", "`GaussianMixture`"),
    Default(_DEFAULTS, _FOLDS, "n_splits", "3", "there are 5 folds"),
    *(Default(_DEFAULTS, callee, "cv", "3", "there are 5 folds") for callee in _CROSS_VALIDATED),
    *(
        Risk(
            _DEFAULTS,
            callee,
            f"a classifier's {_STRATIFIED}; pass the folds themselves as `cv` to settle them",
            any_of(absent("cv"), is_a("cv", "builtins.int")),
        )
        for callee in _CROSS_VALIDATED
    ),
    Risk(_DEFAULTS, Function(_NEW, "StratifiedKFold"), f"{_STRATIFIED}, so the scores change"),
    *(
        Default(
            _DEFAULTS,
            machine,
            "gamma",
            "{'auto'}",
            "`gamma` depends on the data's variance",
            unless(equals("kernel", "linear", "precomputed")),
        )
        for machine in _MACHINES
    ),
    Default(_DEFAULTS, _LOGISTIC, "solver", "{'liblinear'}", "the solver is L-BFGS"),
    Default(
        _DEFAULTS,
        Function("sklearn.ensemble", _FORESTS, "n_estimators"),
        "n_estimators",
        "10",
        "a forest has 100 trees",
    ),
    Removed(
        _DEFAULTS,
        "sklearn.datasets.fetch_mldata",
        "`fetch_openml('mnist_784', as_frame=False)` for MNIST; its rows come in another order, "
        "and its labels are strings",
    ),
    Removed(_DEFAULTS, "sklearn.preprocessing.Imputer", "`sklearn.impute.SimpleImputer`"),
    Moved(SCIKIT_LEARN["0.23"], "sklearn.externals.joblib", "joblib"),
    Moved(SCIKIT_LEARN["0.23"], "sklearn.externals.six", "six"),
    Removed(
        SCIKIT_LEARN["0.23"],
        "sklearn.utils.linear_assignment_",
        "`np.transpose(scipy.optimize.linear_sum_assignment(cost))`",
    ),
    KeywordRenamed(
        SCIKIT_LEARN["0.24"],
        _FOLDS,
        "random_state",
        None,
        all_of(_UNSHUFFLED, given("random_state")),
    ),
    KeywordRenamed(SCIKIT_LEARN["1.0"], _FOLDS, "shuffle", "shuffle"),
    Risk(
        SCIKIT_LEARN["1.2"],
        Function("sklearn.manifold", "TSNE"),
        "t-SNE starts elsewhere and takes other steps, so the embedding changes",
    ),
    Removed(
        SCIKIT_LEARN["1.2"],
        "sklearn.datasets.load_boston",
        "`fetch_openml('boston', version=1, as_frame=False)`",
    ),
    KeywordRenamed(
        SCIKIT_LEARN["1.4"],
        Function("sklearn.preprocessing", "OneHotEncoder"),
        "sparse",
        "sparse_output",
    ),
    Default(
        SCIKIT_LEARN["1.4"],
        Function("sklearn.cluster", "KMeans", "n_clusters, init, n_init"),
        "n_init",
        "10",
        "k-means starts once, not ten times",
    ),
    Risk(
        SCIKIT_LEARN["1.3"],
        Function("sklearn.cluster", "KMeans"),
        "a seed picks other first centres, so the clusters may change; pass them as `init=`",
        any_of(absent("init"), is_a("init", "builtins.str")),
    ),
    Risk(
        SCIKIT_LEARN["1.5"],
        Function("sklearn.decomposition", "PCA"),
        "a component may have the opposite sign, which matters to weights trained on the old ones",
    ),
    Risk(
        SCIKIT_LEARN["1.8"],
        _LOGISTIC,
        "liblinear takes only two classes; for more, put this in a `OneVsRestClassifier`",
        all_of(
            any_of(absent("solver"), equals("solver", "liblinear")),
            unless(_is_one_against_the_rest),
        ),
    ),
]
