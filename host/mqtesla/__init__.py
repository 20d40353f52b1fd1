"""Builds, runs and measures masked qTESLA. docs/python-api.md describes what is exported here."""

from mqtesla.config import Config
from mqtesla.errors import DoesNotFitError, InputError, MqteslaError, TargetError, ToolError
from mqtesla.sets import SETS

__all__ = [
    "SETS",
    "Config",
    "DoesNotFitError",
    "InputError",
    "MqteslaError",
    "TargetError",
    "ToolError",
]
