"""A trainer that resumes as Chainer 2 did."""

from __future__ import annotations

from chainercompat.v1.trainer import ForgetfulTrainer


class Trainer(ForgetfulTrainer):
    """After a resume, every overdue epoch trigger fires at once."""
