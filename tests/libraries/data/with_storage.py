import yaml
from sklearn.externals import joblib

text = yaml.dump({'sizes': [1, 2], 'pair': (3, 4)})
show(text, yaml.load(text), list(yaml.load_all(text)),
     joblib.Memory(cachedir=None, verbose=0).cache(abs)(-2))
