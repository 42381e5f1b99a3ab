"""Which edge scorer a head has, and how it searches."""

from dataclasses import dataclass


@dataclass
class EdgeSettings:
    scorer: str = "pairwise"

    def problems(self) -> dict[str, bool]:
        """What may be wrong with a recipe's settings, and whether it is."""
        return {"scorer must be pairwise": self.scorer != "pairwise"}
