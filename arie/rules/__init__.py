"""Entities found by rules and gazetteers, with no model. See docs/rules.md."""

from arie.rules.matching import Match, RuleSet
from arie.rules.tagging import builtin_rules, gazetteer_flags, load_rules, rule_matches

TYPES = ("PER", "LOC", "ORG", "DATE", "TIME", "MONEY", "QUANTITY", "PERCENT", "PHONE", "ISBN", "FILE")

__all__ = ["TYPES", "Match", "RuleSet", "builtin_rules", "gazetteer_flags", "load_rules", "rule_matches"]
