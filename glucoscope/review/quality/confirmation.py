"""How often a second sensor on the same person contradicted the readings that each rule flags.

Measured with the usual settings on CGMacros (Gutierrez-Osuna et al. 2025).
"""

from dataclasses import dataclass

from glucoscope.review.quality.reasons import FlagReason

CONTRADICTED_MGDL = 25
CONFIRMED_ON_PEOPLE = 26


@dataclass(frozen=True)
class Confirmation:
    readings: int
    contradicted: int

    @property
    def share(self) -> float | None:
        return self.contradicted / self.readings if self.readings else None


CONFIRMATIONS = {
    FlagReason.SPIKE: Confirmation(readings=31, contradicted=11),
    FlagReason.COMPRESSION: Confirmation(readings=16, contradicted=8),
    FlagReason.STUCK: Confirmation(readings=0, contradicted=0),
    FlagReason.NOISE: Confirmation(readings=26, contradicted=8),
    FlagReason.UNSTEADY: Confirmation(readings=487, contradicted=170),
    FlagReason.AFTER_GAP: Confirmation(readings=288, contradicted=12),
}
ANY_READING = Confirmation(readings=72_265, contradicted=2_258)
