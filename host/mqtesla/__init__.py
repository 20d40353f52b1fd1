"""Builds, runs and measures masked qTESLA. docs/python-api.md describes what is exported here."""

from mqtesla.config import Config
from mqtesla.device import Device, KeyPair
from mqtesla.errors import DoesNotFitError, InputError, MqteslaError, TargetError, ToolError
from mqtesla.session import Cost, Hello
from mqtesla.sets import SETS
from mqtesla.stored_key import StoredKey

__all__ = [
    "SETS",
    "Config",
    "Cost",
    "Device",
    "DoesNotFitError",
    "Hello",
    "InputError",
    "KeyPair",
    "MqteslaError",
    "StoredKey",
    "TargetError",
    "ToolError",
]
