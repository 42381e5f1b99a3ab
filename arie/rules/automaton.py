"""Patterns as one Thompson automaton, made deterministic state by state as a text needs them.

Nothing backtracks, so a step costs at most the size of the patterns, whatever they are.
"""

from collections.abc import Iterable

from arie.rules.lexicon import Path
from arie.rules.patterns import Pattern, Test

MAX_REMEMBERED_MOVES = 200_000


class State:
    __slots__ = ("accepts", "moves", "nodes", "tests")

    def __init__(self, nodes: frozenset[int], tests: dict[Test, list[int]], accepts: tuple[int, ...]) -> None:
        self.nodes, self.tests, self.accepts = nodes, tests, accepts
        self.moves: dict[tuple[Path, ...], State | None] = {}


class Automaton:
    def __init__(self) -> None:
        self._tests: list[Test | None] = []  # by node; None for a fork or an end
        self._targets: list[list[int]] = []
        self._ends: dict[int, int] = {}
        self._states: dict[frozenset[int], State] = {}
        self._remembered = 0

    def add(self, pattern: Pattern, name: int) -> int:
        """The pattern's first node. States that complete it list `name` in `accepts`."""
        end = self._node(None, [])
        self._ends[end] = name
        return self._compile(pattern, end)

    def _node(self, test: Test | None, targets: list[int]) -> int:
        self._tests.append(test)
        self._targets.append(targets)
        return len(self._tests) - 1

    def _compile(self, pattern: Pattern, then: int) -> int:
        if pattern.kind == "test":
            return self._node(pattern.test, [then])
        if pattern.kind == "sequence":
            for part in reversed(pattern.parts):
                then = self._compile(part, then)
            return then
        fork = self._node(None, [] if pattern.kind == "choice" else [then])
        after = fork if pattern.kind == "loop" else then
        self._targets[fork] += [self._compile(part, after) for part in pattern.parts]
        return fork

    def _closure(self, nodes: Iterable[int]) -> frozenset[int]:
        """The tests and ends that `nodes` lead to without reading a word."""
        seen, waiting, kept = set(), list(nodes), []
        while waiting:
            if (node := waiting.pop()) not in seen:
                seen.add(node)
                if self._tests[node] or node in self._ends:
                    kept.append(node)
                else:
                    waiting += self._targets[node]
        return frozenset(kept)

    def state(self, nodes: Iterable[int]) -> State:
        closure = self._closure(nodes)
        if (state := self._states.get(closure)) is None:
            tests: dict[Test, list[int]] = {}
            for node in closure:
                if test := self._tests[node]:
                    tests.setdefault(test, []).extend(self._targets[node])
            accepts = tuple(sorted(self._ends[node] for node in closure & self._ends.keys()))
            state = self._states[closure] = State(closure, tests, accepts)
            self._remembered += len(closure) // 16
        return state

    def move(self, state: State, paths: tuple[Path, ...]) -> State | None:
        """The state after a word that may be read as any of `paths`; None if no pattern goes on."""
        if paths in state.moves:
            return state.moves[paths]
        if len(paths) == 1 and len(paths[0]) == 1:
            symbol = paths[0][0]
            passed = (
                to
                for (wanted, refused), to in state.tests.items()
                if wanted <= symbol and refused.isdisjoint(symbol)
            )
            nodes = [node for targets in passed for node in targets]
            reached = self.state(nodes) if nodes else None
        else:
            reached = None
            for path in paths:
                step: State | None = state
                for symbol in path:
                    step = step and self.move(step, ((symbol,),))
                reached = self.union(reached, step)
        self._remembered += 1
        if self._remembered > MAX_REMEMBERED_MOVES:
            self._forget()
        # A state from before `_forget` is listed again, so that the next one clears it too.
        if self._states.setdefault(state.nodes, state) is state:
            state.moves[paths] = reached
        return reached

    def union(self, first: State | None, second: State | None) -> State | None:
        if first is None or second is None or first is second:
            return first or second
        nodes = first.nodes | second.nodes
        return self._states.get(nodes) or self.state(nodes)

    def _forget(self) -> None:
        for state in list(self._states.values()):
            state.moves.clear()
        self._states, self._remembered = {}, 0
