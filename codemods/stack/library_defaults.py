"""Keep the defaults that the libraries had in the project's time.

A call that still works may now give other numbers: scikit-learn makes 5 folds where it made 3, and
pandas no longer sorts the columns of a dict. The old default is written out. Where no argument
brings the old result back, the call gets a finding.
"""

from chainercompat.migration.rules import Applies, Rule

from ._driver import follow_tables

rule = Rule(
    before="from sklearn.svm import SVC\nmachine = SVC(C=10)",
    after="from sklearn.svm import SVC\nmachine = SVC(C=10, gamma='auto')",
    applies=Applies.ALWAYS,
)
follow_tables(rule, "library-defaults")
