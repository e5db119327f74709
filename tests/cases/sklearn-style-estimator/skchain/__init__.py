from .base import Classifier  # NOQA
