"""Translations for ConNER (Zhou et al. 2022), in which spans find their partners with no word aligner."""

import re
from collections.abc import Callable
from pathlib import Path

from tqdm import tqdm

from arie.errors import ArieError, ModelError, RecordError, first_line
from arie.records import Record, check_record
from arie.streams.jsonl import dump_json
from arie.streams.reading import ReadOptions, read_records
from arie.training.augment import apply_edits
from arie.training.examples import outer_layer
from arie.training.recipe import Translation

TRANSLATIONS_FILE = "translations.jsonl"
BATCH = 16

Translate = Callable[[list[str]], list[str]]

_PLACEHOLDER = re.compile(r"SPAN ?(\d+)", re.IGNORECASE)


def read_translations(options: Translation, folder: Path, device: str) -> list[Record]:
    """Records with a `translation`. What a model translates is kept in `folder`, for a resumed run."""
    if options.model and (folder / TRANSLATIONS_FILE).exists():
        return list(read_records([str(folder / TRANSLATIONS_FILE)]))
    records = list(read_records(options.text, ReadOptions(form="jsonl"))) if options.text else []
    for record in records:
        if "entities" not in record:
            raise ArieError(
                f'{record["id"]}: no "entities" to translate; run `arie extract` on the text first'
            )
        if "translation" in record:
            _check_translation(record)
        elif not options.model:
            raise ArieError(
                f'{record["id"]}: no "translation"; add it, or name a `model` under [translation]'
            )
    if missing := [record for record in records if "translation" not in record]:
        add_translations(missing, load_translator(options, device))
        partial = folder / f"{TRANSLATIONS_FILE}.partial"
        partial.write_bytes(b"".join(map(dump_json, records)))
        partial.replace(folder / TRANSLATIONS_FILE)
    return records


def _check_translation(record: Record) -> None:
    try:
        if not isinstance(record["translation"], dict) or "entities" not in record["translation"]:
            raise RecordError('it must be a record with "text" and "entities"')
        check_record({"id": record["id"]} | record["translation"])
    except RecordError as error:
        raise ArieError(f'{record["id"]}: in "translation", {error}') from None


def add_translations(records: list[Record], translate: Translate) -> None:
    """Each outermost span is translated apart, and put where its placeholder went in the sentence."""
    spans = [sorted(outer_layer(record["entities"]), key=lambda e: e["start"]) for record in records]
    masked = [
        apply_edits({"text": r["text"]}, [(e["start"], e["end"], f"SPAN{at}") for at, e in enumerate(own)])[
            "text"
        ]
        for r, own in zip(records, spans, strict=True)
    ]
    names = [r["text"][e["start"] : e["end"]] for r, own in zip(records, spans, strict=True) for e in own]
    distinct = sorted({*masked, *names}, key=lambda text: (len(text), text))
    translated = dict(zip(distinct, translate(distinct), strict=True))
    for record, own, sentence in zip(records, spans, masked, strict=True):
        text = ""
        entities: list[Record] = []
        for at, piece in enumerate(_PLACEHOLDER.split(translated[sentence])):
            if at % 2 and int(piece) < len(own):
                entity = own[int(piece)]
                piece = translated[record["text"][entity["start"] : entity["end"]]].strip(" .")
                if piece and all(entity["id"] != other["id"] for other in entities):
                    place = {"start": len(text), "end": len(text) + len(piece)}
                    entities.append({"id": entity["id"], **place, "type": entity["type"]})
            text += piece
        record["translation"] = {"text": text, "entities": entities}


def load_translator(options: Translation, device: str) -> Translate:
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    try:
        languages = {"src_lang": options.from_language} if options.from_language else {}
        tokenizer = AutoTokenizer.from_pretrained(options.model, **languages)
        model = AutoModelForSeq2SeqLM.from_pretrained(options.model).to(device)
    except (OSError, ValueError) as error:
        raise ModelError(
            f"{options.model}: not a translation model that loads ({first_line(error)})"
        ) from None
    forced = {}
    if options.to_language:
        if options.to_language not in tokenizer.get_vocab():
            raise ModelError(f"{options.model} has no language token {options.to_language!r}")
        forced["forced_bos_token_id"] = tokenizer.convert_tokens_to_ids(options.to_language)

    def translate(texts: list[str]) -> list[str]:
        results: list[str] = []
        for first in tqdm(range(0, len(texts), BATCH), desc="translating", disable=None):
            batch = [options.prefix + text for text in texts[first : first + BATCH]]
            inputs = tokenizer(batch, padding=True, return_tensors="pt").to(device)
            limit = 3 * inputs["input_ids"].shape[1] + 10  # only a model that loops reaches it
            outputs = model.generate(**inputs, max_new_tokens=limit, **forced)
            results += tokenizer.batch_decode(outputs, skip_special_tokens=True)
        return results

    return translate
