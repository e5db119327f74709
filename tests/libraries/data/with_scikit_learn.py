import sklearn.externals.joblib
import sklearn.externals.six
import sklearn.manifold.t_sne as tsne
from sklearn import cross_validation, model_selection
from sklearn.cluster import KMeans
from sklearn.cross_validation import ShuffleSplit, cross_val_score, train_test_split
from sklearn.datasets.samples_generator import make_moons
from sklearn.ensemble import RandomForestRegressor
from sklearn.externals import joblib
from sklearn.externals.joblib import Parallel, delayed
from sklearn.grid_search import GridSearchCV
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC, SVR, classes

x, y = randn(12, 3).astype(float) * 3, randn(12).astype(float)
show([test for _, test in cross_validation.KFold(12, shuffle=True)],
     len(cross_validation.KFold(12, 4)), list(cross_validation.LeaveOneOut(3)),
     list(ShuffleSplit(12, n_iter=2, random_state=0)), train_test_split(y, random_state=0),
     list(model_selection.KFold(random_state=1).split(x)),
     list(model_selection.KFold(2, True, 1).split(x)),
     cross_val_score(Ridge(), x, y), GridSearchCV(Ridge(), {'alpha': [1, 9]}).fit(x, y).best_score_,
     SVC().fit(x, y > 0).decision_function(x[:2]).round(2),
     SVR().fit(x, y).predict(x[:2]).round(2), LogisticRegression().fit(x, y > 0).coef_,
     len(RandomForestRegressor().fit(x, y).estimators_), KMeans(2).n_init, joblib.dump(1, 'one'),
     OneHotEncoder(sparse=False).fit_transform([[0], [1]]),
     make_moons(4, shuffle=False), tsne.MACHINE_EPSILON > 0, classes.SVC().gamma,
     Parallel()([delayed(abs)(-1)]), sklearn.externals.joblib.dump(1, 'two'),
     sklearn.externals.six.PY3, sklearn.__name__)
