"""Join the corpus's labels to their text (`join`), or take the text out of new labels (`pack`)."""

import sys
from hashlib import sha256
from pathlib import Path

import click
from sources import ADDRESS, Texts

from arie.errors import ArieError
from arie.records import Record
from arie.streams.files import open_text
from arie.streams.jsonl import dump_json, parse_json
from arie.streams.reading import read_records

LABELS = Path(__file__).with_name("labels")
OUR_OWN = "written:"


def text_hash(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]


def packed(record: Record) -> Record:
    """Other people's text is replaced by its length and hash. Sentences written for arie stay."""
    record = record | {
        key: [{name: value for name, value in mention.items() if name != "text"} for mention in record[key]]
        for key in ("entities", "events")
        if key in record
    }
    if record["id"].startswith(OUR_OWN):
        return record
    text = record.pop("text")
    return {"id": record["id"], "length": len(text), "sha256": text_hash(text)} | record


def joined(record: Record, texts: Texts) -> Record:
    if "text" not in record:
        text = texts.text(record["id"], record.pop("length"))
        if text_hash(text) != record.pop("sha256"):
            raise ArieError(f"{record['id']}: the source's text is not the one that was labelled")
        record = {"id": record["id"], "text": text} | record
    for mention in record["entities"] + record.get("events", []):
        mention["text"] = record["text"][mention["start"] : mention["end"]]
    return record


@click.group()
def main() -> None:
    pass


@main.command()
@click.argument("files", nargs=-1)
def pack(files: tuple[str, ...]) -> None:
    """Print records without their text, to be added under labels/."""
    sys.stdout.buffer.writelines(dump_json(packed(record)) for record in read_records(files))


@main.command()
@click.argument("output", type=click.Path(path_type=Path))
@click.option("--data", type=click.Path(exists=True, path_type=Path), help="A local folder of the sources.")
@click.option("--labels", type=click.Path(exists=True, path_type=Path), default=LABELS)
@click.option("--address", default=ADDRESS, help="Where the sources' archives are, without --data.")
def join(output: Path, data: Path | None, labels: Path, address: str) -> None:
    """Write OUTPUT/SPLIT.jsonl for each folder of labels."""
    texts = Texts(data, address)
    output.mkdir(parents=True, exist_ok=True)
    for split in sorted(labels.iterdir()):
        rows = []
        for path in sorted(split.glob("*.jsonl")):
            with open_text(str(path)) as lines:
                rows += [parse_json(line.encode()) for line in lines]
        try:
            records = [joined(row, texts) for row in rows]
        except (OSError, LookupError) as error:
            sys.exit(f"cannot read a source ({error}); give a folder that has them all as DATA")
        except ArieError as error:
            sys.exit(str(error))
        (output / f"{split.name}.jsonl").write_bytes(b"".join(map(dump_json, records)))


if __name__ == "__main__":
    main()
