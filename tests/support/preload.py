"""Imported by the process that commands and the Action's steps are forked from, to save them time."""

import gc
import importlib
import pkgutil

import httpcore  # noqa: F401
from pydantic import BaseModel

import evaluator.cli.main
import evaluator.datasets.collect
import evaluator.github.action
import evaluator.reports
import evaluator.targets.http


def _build_validators(model):
    for subclass in model.__subclasses__():
        if subclass.__module__.startswith("evaluator."):
            subclass.model_rebuild(raise_errors=False)
        _build_validators(subclass)


# The product leaves these imports, and the building of pydantic's validators, until first use.
for package in (evaluator.reports, evaluator.targets.http):
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        importlib.import_module(module.name)
_build_validators(BaseModel)
gc.freeze()
