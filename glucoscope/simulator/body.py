"""Type 1 diabetes in brief: food and insulin each pass through two compartments on their way to the blood."""

from dataclasses import dataclass

FALL_PER_UNIT_MGDL = 36.0

_RISE_PER_GRAM_MGDL = 3.6
# The share that moves on in each step.
_GUT_RATE = 0.135
_DEPOT_RATE = 0.085
_SETTLING_RATE = 0.022
_LIVER_RATE = 0.12
_LIVER_ACTS_BELOW_MGDL = 64


@dataclass
class Body:
    mgdl: float
    stomach_grams: float = 0.0
    gut_grams: float = 0.0
    depot_units: float = 0.0
    active_units: float = 0.0

    def step(self, grams: float, units: float, drift_mgdl: float, fasting_mgdl: float) -> None:
        """`units` is the insulin beyond what fasting needs, so a lowered basal makes it negative."""
        self.gut_grams = self.gut_grams * (1 - _GUT_RATE) + self.stomach_grams * _GUT_RATE
        self.stomach_grams = self.stomach_grams * (1 - _GUT_RATE) + grams
        self.active_units = self.active_units * (1 - _DEPOT_RATE) + self.depot_units * _DEPOT_RATE
        self.depot_units = self.depot_units * (1 - _DEPOT_RATE) + units
        # The lower glucose is, the less insulin lowers it, the less it drifts and the harder the liver pushes back.
        sensitivity = min(1.15, self.mgdl / 140)
        unrest = min(1.2, self.mgdl / 130)
        rise_mgdl = _RISE_PER_GRAM_MGDL * _GUT_RATE * self.gut_grams
        fall_mgdl = FALL_PER_UNIT_MGDL * _DEPOT_RATE * self.active_units * sensitivity
        self.mgdl += rise_mgdl - fall_mgdl + drift_mgdl * unrest
        liver_mgdl = _LIVER_RATE * max(0, _LIVER_ACTS_BELOW_MGDL - self.mgdl)
        self.mgdl += _SETTLING_RATE * (fasting_mgdl - self.mgdl) + liver_mgdl
