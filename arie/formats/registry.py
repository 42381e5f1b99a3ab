"""The formats by name. Each is `module:attribute`, imported only when it is used."""

import importlib
from typing import Any

OWN_FORMS = ("jsonl", "text")
READERS = {
    "conll": "conll_reading:read_conll",
    "wojood": "conll_reading:read_wojood",
    "conllu": "conllu:read_conllu",
    "cross-dialect": "cross_dialect:read_cross_dialect",
    "oneie": "oneie:read_oneie",
    "dygie": "dygie:read_dygie",
    "spert": "spert:read_spert",
    "label-studio": "label_studio:read_label_studio",
    "csv": "csv_reading:read_csv",
    "tsv": "csv_reading:read_tsv",
}
# A document of these is several files, so their readers take all the paths at once.
FOLDER_READERS = {"brat": "brat_reading:read_brat", "ace": "ace:read_ace"}
WRITERS = {
    "jsonl": "output:JsonlWriter",
    "conll": "conll_writing:ConllWriter",
    "wojood": "conll_writing:WojoodWriter",
    "brat": "brat_writing:BratWriter",
    "oneie": "oneie:OneieWriter",
    "dygie": "dygie:DygieWriter",
    "spert": "spert:SpertWriter",
    "label-studio": "label_studio:LabelStudioWriter",
    "json-iob2": "conll_writing:WojoodIobWriter",
    "json-entities": "conll_writing:WojoodEntitiesWriter",
    "xml": "inline_xml:InlineXmlWriter",
    "csv": "tables:TablesWriter",
    "entities-csv": "tables:EntityTableWriter",
    "relations-csv": "tables:RelationTableWriter",
    "events-csv": "tables:EventTableWriter",
    "graphml": "graphs:GraphmlWriter",
    "neo4j": "graphs:Neo4jWriter",
}


def load(target: str) -> Any:
    module, _, attribute = target.partition(":")
    return getattr(importlib.import_module(f"arie.formats.{module}"), attribute)
