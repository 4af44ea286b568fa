"""Why there is no answer. Each sentence is filled with the facts of its Unavailable."""

from enum import Enum

SENTENCES: dict[Enum, str] = {}
