"""Gives `random` a fixed seed in a forked worker, where Python would take one from the system."""

from __future__ import absolute_import

import os
import random
import sys


def seed_workers(seed):
    def reseed():
        vars(random)["_inst"].seed(seed)

    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=reseed)
        return
    programs_seed = random.seed

    def seed_for_caller(*args, **kwargs):
        """Before Python 3.7 it is `multiprocessing` that reseeds."""
        if sys._getframe(1).f_globals.get("__name__", "").startswith("multiprocessing."):
            reseed()
        else:
            programs_seed(*args, **kwargs)

    random.seed = seed_for_caller
