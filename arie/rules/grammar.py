"""Reading rule files and gazetteers. Whatever is wrong in one is refused with its line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches

from arie.errors import ArieError
from arie.rules.lexicon import Lexicon
from arie.rules.patterns import Parser, Pattern, PatternError, literal
from arie.streams.files import display_name, open_text
from arie.text.normalize import INVISIBLE
from arie.values import VALUE_TYPES

_NAME = re.compile(r"[\w-]+")
_STATEMENT = re.compile(r"\s*+(?:list|define|rule|never)\s[^=]++=")
_COMMENT = re.compile(r"(?:^|\s)#.*")
_ENTRY = re.compile(r"[^,،\n]+")
_UNDECODED = re.compile("[\0\udc80-\udcff]")
_FORMS = "`list NAME = ...`, `define NAME = ...`, `rule NAME TYPE = ...` or `never NAME TYPE = ...`"
_COLUMNS = re.compile("[\t,;،]")
_INVISIBLE = re.compile(f"[{INVISIBLE}\u200b]")  # editors put direction marks in mixed lines


@dataclass(frozen=True)
class Rule:
    name: str
    type: str
    before: Pattern | None
    mention: Pattern
    after: Pattern | None
    forbids: bool = False  # a `never` rule
    own: bool = False  # the user's
    priority: int = 0
    checked: bool = False  # a match counts only if it has a value
    finer: str | None = None  # the label to take in a schema that has it


@dataclass
class Grammar:
    lexicon: Lexicon = field(default_factory=Lexicon)
    rules: dict[str, Rule] = field(default_factory=dict)
    lists: dict[str, set[str]] = field(default_factory=dict)  # @name: the types that it is a sign of
    definitions: dict[str, Pattern] = field(default_factory=dict)

    def read_rules(self, path: str, own: bool = True) -> None:
        for number, statement in _statements(path):
            try:
                self._add(statement, own)
            except PatternError as error:
                line = number + statement.count("\n", 0, error.offset)
                raise ArieError(f"{display_name(path)}:{line}: {error}") from None

    def read_gazetteer(self, type: str, path: str) -> None:
        if not _NAME.fullmatch(type):
            raise ArieError(f"{type!r} is not a type's name; use letters, digits, - and _")
        name, count = f"gazetteer-{type}", 0
        for number, entry in _names(path):
            try:
                self.lexicon.add(f"@{name}", entry)
            except ValueError as error:
                raise ArieError(f"{display_name(path)}:{number}: {error}") from None
            count += 1
        if not count:
            raise ArieError(f"{display_name(path)}: the gazetteer is empty; write one name on each line")
        self.lists[f"@{name}"] = {type}
        self.rules[name] = Rule(name, type, None, Parser(f"@{name}", {}).definition(), None, own=True)

    def _add(self, statement: str, own: bool) -> None:
        head, equals, body = statement.partition("=")
        keyword, *words = head.split() or [""]
        if not (equals and words and keyword in ("list", "define", "rule", "never")) or "\n" in head:
            raise PatternError(f"expected {_FORMS}; indent a line that continues the one above", 0)
        if wrong := next((word for word in words if not _NAME.fullmatch(word.replace(":", "", 1))), None):
            raise PatternError(f"{wrong!r} is not a name; use letters, digits, - and _", 0)
        name, *options = words
        body = " " * (len(head) + 1) + body  # so that offsets count from the statement's start
        if keyword == "list":
            self._add_list(f"@{name}", options, body)
            return
        parser = Parser(body, self.definitions)
        if name in (self.definitions if keyword == "define" else self.rules):
            raise PatternError(f"the name {name} is taken; choose another", 0)
        if keyword == "define":
            if options:
                raise PatternError(f"expected = after `define {name}`", 0)
            self.definitions[name] = parser.definition()
        else:
            self.rules[name] = _rule(name, options, parser, keyword == "never", own)
        for used, offset in parser.lists.items():
            if used not in self.lists:
                near = get_close_matches(used, self.lists, 1)
                remedy = f"did you mean {near[0]}?" if near else f"put `list {used[1:]} = ...` above it"
                raise PatternError(f"there is no list {used}; {remedy}", offset)
        for key in parser.literals:
            self.lexicon.add_keys(literal(key), (key,))

    def _add_list(self, name: str, types: list[str], body: str) -> None:
        entries = [entry for entry in _ENTRY.finditer(body) if entry[0].strip()]
        if not entries:
            raise PatternError("the list is empty; write its entries with commas between them", 0)
        for entry in entries:
            try:
                self.lexicon.add(name, entry[0].strip())
            except ValueError as error:
                raise PatternError(f"{error}, with commas between entries", entry.start()) from None
        self.lists.setdefault(name, set()).update(types)


def _rule(name: str, words: list[str], parser: Parser, forbids: bool, own: bool) -> Rule:
    if not words or ":" in words[0]:
        raise PatternError(f"the rule {name} has no type; write one, such as PER, after its name", 0)
    type, priority, checked, finer = words[0], 0, False, None
    for option in words[1:]:
        if number := re.fullmatch(r"priority:(-?\d{1,6})", option):
            priority = int(number[1])
        elif option.startswith("as:") and option[3:]:
            finer = option[3:]
        elif option == "checked" and type in VALUE_TYPES:
            checked = True
        else:
            remedy = "use priority:NUMBER, as:LABEL or, for a type that has values, checked"
            raise PatternError(f"unknown option {option!r}; {remedy}", 0)
    return Rule(name, type, *parser.rule(), forbids, own, priority, checked, finer)


def _lines(path: str) -> Iterator[tuple[int, str]]:
    with open_text(path) as stream:
        for number, line in enumerate(stream, 1):
            if _UNDECODED.search(line):
                raise ArieError(f"{display_name(path)}:{number}: not UTF-8 text; save the file as UTF-8")
            yield number, _COMMENT.sub("", _INVISIBLE.sub("", line)).rstrip()


def _statements(path: str) -> Iterator[tuple[int, str]]:
    """Each with its first line's number. An indented line continues the one above."""
    first, lines = 0, list[str]()
    for number, line in _lines(path):
        if line and (not lines or not line[0].isspace() or _STATEMENT.match(line)):
            if lines:
                yield first, "\n".join(lines).rstrip()
            first, lines = number, [line]
        elif lines:
            lines.append(line)
    if lines:
        yield first, "\n".join(lines).rstrip()


def _names(path: str) -> Iterator[tuple[int, str]]:
    """One name on each line, quoted or not. Further columns would never match, so they are refused."""
    for number, line in _lines(path):
        name = line.strip().rstrip(",;").rstrip()
        if _COLUMNS.search(name) and not (name[0] == name[-1] == '"' and name.count('"') == 2):
            raise ArieError(
                f"{display_name(path)}:{number}: several columns or names; write one name on each line, "
                "in double quotes if it has a comma"
            )
        if len(name) > 1 and name[0] == name[-1] == '"':
            name = name[1:-1].replace('""', '"').strip()
        if name:
            yield number, name
