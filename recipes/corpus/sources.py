"""The text behind each id in the corpus, from a local folder or from its source repository."""

import io
import lzma
import tarfile
import urllib.request
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

ADDRESS = "https://codeload.github.com"


class Source(NamedTuple):
    folder: str  # in a local folder of corpora
    repository: str
    commit: str
    prefix: str  # of its files, in the repository


SOURCES = {
    "anercorp": Source(
        "entities/anercorp",
        "ay94/deformar-extraction",
        "013f0e47e486e56e358ecfcd042dda1a46cd6860",
        "reproducability/RawData/ANERcorp-CamelLabSplits/",
    ),
    "marsum": Source(
        "text/marsum",
        "KamelGaanoun/MoroccanSummarization",
        "a290cee0934db8642efc360c9913015204488abc",
        "MArSum1_test.txt",
    ),
    "ntrex": Source(
        "text/ntrex", "MicrosoftTranslator/NTREX", "8561f6a622db9edad1217683e5c83daefd8bb2bf", "NTREX-128/"
    ),
    "sanad": Source(
        "text/sanad",
        "AMansou/Arabic-News-Classification",
        "f06786bd0e57e6fa217e8847a2f54f91530bf228",
        "data2/",
    ),
    "shami": Source(
        "text/shami", "GU-CLASP/shami-corpus", "897e088f3352bcf964d98ebc650a5a192fe2d1a5", "Data/"
    ),
    "wikinews": Source(
        "text/wikinews", "CAMeL-Lab/wild_diacritics", "0d2f3fc100b639e6178c00dbc87ee285e9fb4716", "data/"
    ),
    "wikipedia": Source(
        "text/wikipedia-*",
        "motazsaad/comparableWikiCoprus",
        "6e4a6e274b555a3c7e9a0f35c3828691a630f4d9",
        "ar-arz/20170120/",
    ),
}

_LABELLED_UNRESTORED = 243  # the one sentence of ANERcorp's test split that kept its wrong first word

Files = dict[str, bytes]


def _members(archive: tarfile.TarFile, wanted: Callable[[str], bool] = bool) -> Files:
    return {m.name: file.read() for m in archive if wanted(m.name) and (file := archive.extractfile(m))}


def local_files(root: Path, source: Source) -> Files:
    """Files may lie loose, packed in a .tar.xz, or compressed as .xz."""
    files = {}
    for folder in root.glob(source.folder):
        for path in filter(Path.is_file, folder.rglob("*")):
            name = path.relative_to(folder).as_posix()
            if name.endswith(".tar.xz"):
                with tarfile.open(path) as archive:
                    files |= _members(archive)
            elif name.endswith(".xz"):
                files[name.removesuffix(".xz")] = lzma.decompress(path.read_bytes())
            else:
                files[name] = path.read_bytes()
    return files


def remote_files(address: str, source: Source) -> Files:
    """From the repository's archive at the pinned commit, in which every name starts with one folder."""
    url = f"{address}/{source.repository}/tar.gz/{source.commit}"
    with (
        urllib.request.urlopen(url, timeout=60) as response,
        tarfile.open(fileobj=response, mode="r|gz") as archive,
    ):
        files = _members(archive, lambda name: name.partition("/")[2].startswith(source.prefix))
    folder = source.prefix[: source.prefix.rfind("/") + 1]
    return {name.partition("/")[2].removeprefix(folder): content for name, content in files.items()}


class Texts:
    def __init__(self, data: Path | None, address: str = ADDRESS) -> None:
        load = partial(local_files, data) if data else partial(remote_files, address)
        self._files = cache(lambda source: load(SOURCES[source]))
        self._units = cache(self._read_units)

    def _read(self, source: str, name: str) -> str:
        return io.TextIOWrapper(io.BytesIO(self._files(source)[name]), "utf-8").read()

    def text(self, name: str, length: int) -> str:
        """docs/corpus.md explains the ids."""
        source, *parts = name.split(":")
        if source == "sanad":
            document = self._read(source, f"{parts[0]}.txt")
        elif source.startswith("wikipedia-"):
            document = self._read("wikipedia", f"{source.partition('-')[2]}/doc_{parts[0]}.txt")
        else:
            return self._units(source, *parts[:-1])[int(parts[-1])].strip()
        return document[int(parts[1]) :][:length]

    def documents(self, source: str) -> Iterator[tuple[str, str]]:
        """The id and text of each: of `shami`, a Wikipedia, or a topic such as `sanad:Sports`."""
        corpus, _, part = source.replace("-", ":").partition(":")
        for file in sorted(name for name in self._files(corpus) if name.endswith(".txt")):
            stem = file.removesuffix(".txt")
            if corpus == "shami":
                yield from ((f"shami:{stem}:{at}", line) for at, line in enumerate(self._units(corpus, stem)))
            elif file.startswith(f"{part}/"):
                name = stem if corpus == "sanad" else stem.rpartition("_")[2]
                yield f"{source.partition(':')[0]}:{name}", self._read(corpus, file)

    def _read_units(self, source: str, file: str = "") -> list[str]:
        """The lines or sentences that a source's ids count."""
        if source == "ntrex":
            return self._read(source, "newstest2019-ref.arb.txt").split("\n")
        if source == "shami":
            return self._read(source, f"{file}.txt").split("\n")
        if source == "marsum":
            rows = [row for row in self._read(source, "MArSum1_test.txt").split("\n")[1:] if row.strip()]
            return [row.rsplit('" "', 1)[-1].strip().removesuffix('"') for row in rows]
        if source == "wikinews":
            rows = self._read(source, "WikiNewsMax.tsv").split("\n")[1:]
            return [" ".join(words) for words in _first_columns("\n".join(row.strip() for row in rows))]
        split = source.partition("-")[2]
        sentences = _first_columns(self._read("anercorp", f"ANERCorp_CamelLab_{split}.txt"))
        if (
            split == "test"
        ):  # this copy's first words are from elsewhere; the original file has the right ones
            original = [
                word
                for words in _first_columns(self._read("anercorp", "ANERCorp_Benajiba.txt"))
                for word in words
            ]
            sentences = _restore_first_words(sentences, original)
        return [" ".join(words) for words in sentences]


def _first_columns(table: str) -> list[list[str]]:
    blocks = [[row.split()[0] for row in block.split("\n") if row.strip()] for block in table.split("\n\n")]
    return [words for words in blocks if words]


def _restore_first_words(sentences: list[list[str]], original: list[str]) -> list[list[str]]:
    at = len(original) - sum(map(len, sentences))
    restored = []
    for number, words in enumerate(sentences):
        restored.append(words if number == _LABELLED_UNRESTORED else [original[at], *words[1:]])
        at += len(words)
    return restored
