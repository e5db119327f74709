"""scikit-learn."""

from collections.abc import Iterator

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

_HIDDEN = SCIKIT_LEARN["0.24"]
# Each package's modules that became private. `old:new` is one that was renamed as well.
_PRIVATE_MODULES = {
    "cluster": """affinity_propagation_ bicluster birch dbscan_ hierarchical:agglomerative
        k_means_:kmeans mean_shift_ spectral""",
    "covariance": "empirical_covariance_ graph_lasso_ robust_covariance shrunk_covariance_",
    "cross_decomposition": "cca_:pls pls_",
    "datasets": """base california_housing covtype kddcup99 lfw olivetti_faces rcv1
        samples_generator species_distributions svmlight_format:svmlight_format_io
        twenty_newsgroups""",
    "decomposition": """base factor_analysis fastica_ incremental_pca kernel_pca nmf online_lda:lda
        pca sparse_pca truncated_svd""",
    "ensemble": "bagging base forest gradient_boosting:gb iforest weight_boosting",
    "feature_extraction": "dict_vectorizer hashing:hash stop_words",
    "feature_selection": "base from_model rfe univariate_selection variance_threshold",
    "gaussian_process": "gpc gpr",
    "linear_model": """base bayes coordinate_descent huber least_angle logistic omp perceptron
        ransac ridge sag stochastic_gradient theil_sen""",
    "manifold": "isomap locally_linear mds spectral_embedding_ t_sne",
    "metrics": "base classification ranking regression scorer",
    "metrics.cluster": "bicluster supervised unsupervised",
    "mixture": "base bayesian_mixture gaussian_mixture",
    "neighbors": """ball_tree base classification graph kd_tree kde nearest_centroid regression
        unsupervised""",
    "neural_network": "multilayer_perceptron rbm",
    "preprocessing": "data label",
    "semi_supervised": "label_propagation",
    "svm": "base bounds classes",
    "tree": "export tree:classes",
    "utils": "mocking testing",
}
# What is commonly taken from them, and their package offers too.
_PUBLIC_NAMES = {
    "cluster.k_means_": "KMeans MiniBatchKMeans",
    "datasets.base": "get_data_home load_digits load_iris",
    "datasets.samples_generator": """make_blobs make_circles make_classification make_moons
        make_regression make_s_curve make_swiss_roll""",
    "decomposition.pca": "PCA",
    "ensemble.forest": _FORESTS,
    "linear_model.logistic": "LogisticRegression",
    "manifold.t_sne": "TSNE",
    "metrics.classification": """accuracy_score classification_report confusion_matrix f1_score
        log_loss precision_recall_fscore_support precision_score recall_score""",
    "metrics.cluster.supervised": "adjusted_rand_score normalized_mutual_info_score",
    "metrics.ranking": "auc average_precision_score precision_recall_curve roc_auc_score roc_curve",
    "metrics.regression": "mean_absolute_error mean_squared_error r2_score",
    "metrics.scorer": "make_scorer",
    "neighbors.kde": "KernelDensity",
    "neighbors.nearest_centroid": "NearestCentroid",
    "preprocessing.data": "MinMaxScaler OneHotEncoder StandardScaler normalize scale",
    "preprocessing.label": "LabelBinarizer LabelEncoder",
    "svm.classes": "LinearSVC SVC SVR",
}


def _made_private() -> Iterator[Row]:
    """The import of such a module is mended, so the file loads. Its other names are reported."""
    for package, modules in _PRIVATE_MODULES.items():
        home = f"sklearn.{package}"
        for old, _, new in (name.partition(":") for name in modules.split()):
            private = f"_{new or old.rstrip('_')}"
            yield Moved(_HIDDEN, f"{home}.{old}", f"{home}.{private}")
            advice = f"what `{home}` offers, since the private `{private}` changes without notice"
            yield Removed(_HIDDEN, f"{home}.{old}", advice)
    for module, names in _PUBLIC_NAMES.items():
        old = f"sklearn.{module}"
        yield from moved(_HIDDEN, old, names, old.rpartition(".")[0])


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
    *_made_private(),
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
