"""Which edge scorer a head has, and how it searches. docs/graph-rnn.md explains each key."""

from dataclasses import dataclass

MAX_BEAM = 256
ORDERS = ("left-to-right", "right-to-left", "random")
_CHOICES = {
    "scorer": ("pairwise", "rnn"),
    "training": ("slbs", "sslbs"),
    "order": ORDERS,
    "prior": ("uniform", "scores"),
}


@dataclass
class EdgeSettings:
    scorer: str = "pairwise"
    # The rest is the Graph RNN's.
    training: str = "slbs"
    teacher_forcing: bool = False
    order: str = "left-to-right"
    prediction_order: str = ""  # none: as in training
    training_beam: int = 10  # of sslbs; slbs trains on one path
    beam: int = 10
    temperature: float = 1.0
    prior: str = "uniform"  # over the relaxed beam's ranks
    hidden: int = 128
    reach: int = 40  # nodes further apart than this many, in text order, are not paired

    def problems(self) -> dict[str, bool]:
        """What may be wrong with a recipe's settings, and whether it is."""
        return {
            f"{key} must be one of: {', '.join(known)}": getattr(self, key) not in known
            for key, known in _CHOICES.items()
        } | {
            f"prediction_order must be one of: {', '.join(ORDERS)}": self.prediction_order
            not in ("", *ORDERS),
            f"beam and training_beam must be from 1 to {MAX_BEAM}": not all(
                1 <= size <= MAX_BEAM for size in (self.beam, self.training_beam)
            ),
            "temperature must be from 0.000001 to 1000": not 1e-6 <= self.temperature <= 1e3,
            "hidden and reach must be positive": min(self.hidden, self.reach) < 1,
            'the other keys of [data.edges] are the Graph RNN\'s; add scorer = "rnn"': self.scorer
            == "pairwise"
            and self != EdgeSettings(),
        }
