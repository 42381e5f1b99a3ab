"""What counts as a fact, and when two facts are the same. The defaults are the thesis's."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from arie import __version__
from arie.errors import ArieError

MAIN_TASKS = ("entity", "relation", "trigger", "role")
TASKS = (*MAIN_TASKS, "value", "value-role")
OVERALL = "overall"
KINDS = ("name", "nominal", "pronoun", "value")


@dataclass(frozen=True)
class Settings:
    """Each field is an option of `arie score`; see docs/scoring.md."""

    subtypes: bool = False
    strict: bool = False
    symmetric: Collection[str] = ()
    identification: bool = False
    words: bool = False
    tolerant: bool = False
    label_map: Mapping[str, str] = field(default_factory=dict)
    only: Collection[str] = ()
    ignore: Collection[str] = ()
    ignore_kinds: Collection[str] = ()
    ignore_initial: bool = False
    min_score: float = 0.0
    tasks: Collection[str] = ()

    def __post_init__(self) -> None:
        for name in ("symmetric", "only", "ignore", "ignore_kinds", "tasks"):
            given = getattr(self, name)
            object.__setattr__(self, name, frozenset([given] if isinstance(given, str) else given))
        if self.words and self.tolerant:
            raise ArieError("--words and --tolerant are two ways to match spans; choose one")
        if not 0 <= self.min_score <= 1:
            raise ArieError(f"--min-score is {self.min_score}; scores are probabilities, 0 to 1")
        for noun, given, known in (("task", self.tasks, TASKS), ("kind", self.ignore_kinds, KINDS)):
            if unknown := set(given) - set(known):
                raise ArieError(f"unknown {noun} {min(unknown)!r}; choose from: {', '.join(known)}")

    @property
    def signature(self) -> str:
        """Two figures can be compared when their signatures are equal."""
        parts = {
            "spans": "words" if self.words else "tolerant" if self.tolerant else "exact",
            "labels": "none" if self.identification else "subtype" if self.subtypes else "type",
            "match": "strict" if self.strict else "relaxed",
            "event-labels": "subtype" if self.identification and self.subtypes else "",
            "symmetric": ",".join(sorted(self.symmetric)) if self.strict else "",
            "map": ",".join(f"{old}={new}" for old, new in sorted(self.label_map.items())),
            "only": ",".join(sorted(self.only)),
            "ignore": ",".join(sorted(self.ignore)),
            "ignore-kind": ",".join(sorted(self.ignore_kinds)),
            "ignore-initial": "yes" if self.ignore_initial else "",
            "min-score": self.min_score,
            "tasks": ",".join(sorted(self.tasks)),
            "version": __version__,
        }
        return "|".join(f"{name}:{value}" for name, value in parts.items() if value)


THESIS = Settings()
