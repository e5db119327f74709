import json

import numpy as np

from skchain import Classifier
from skchain.nets import *


class Small(Classifier):
    def build(self, n_features, n_classes):
        return MLP(n_features, self.hidden, n_classes, **self.net_options)


np.random.seed(14)
X = np.random.randn(14, 4)
y = (X[:, 0] > 0) + (X[:, 1] > 0).astype(np.int)
results = {}
for name in ('relu', 'prelu'):
    clf = Small(hidden=5, epochs=3, activation=name).fit(X, y)
    results[name] = [clf.predict_proba(X[:2]).tolist(), clf.n_parameters_, clf.flat_weights()[::9]]
results['exported'] = Linear(2, 2, 4).W.data.tolist()
print(json.dumps(results))
