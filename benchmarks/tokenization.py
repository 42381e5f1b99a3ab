"""Each scheme's boundaries against UD Arabic-PUD's, and the gold that its tokens can express."""

import sys
from pathlib import Path

import arie
from arie.streams.reading import read_records
from arie.text.schemes import SCHEMES


def treebank(path: Path) -> list[tuple[str, set[int]]]:
    """Each sentence as its words are spelled in the treebank, and the offsets at which they end."""
    sentences = []
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        text, ends = "", set()
        for row in (line.split("\t") for line in block.splitlines() if line.split("\t")[0].isdigit()):
            text += row[1]
            ends.add(len(text))
            text += "" if "SpaceAfter=No" in row[9] else " "
        sentences.append((text, ends))
    return sentences


def measures(wanted: set[tuple[int, int]], found: set[tuple[int, int]]) -> str:
    right = len(wanted & found)
    shares = (right / max(1, len(found)), right / len(wanted), 2 * right / (len(wanted) + len(found)))
    return " / ".join(f"{100 * share:.1f}" for share in shares)


def main(conllu: str, dev: str) -> None:
    sentences, gold = treebank(Path(conllu)), list(read_records([dev]))
    texts = [text for text, _ in sentences]

    def inside_words(ends: set[tuple[int, int]]) -> set[tuple[int, int]]:
        return {
            (at, end)
            for at, end in ends
            if texts[at][end - 1].isalpha() and texts[at][end : end + 1].isalpha()
        }

    wanted = {(at, end) for at, (_, ends) in enumerate(sentences) for end in ends}
    print("| Scheme | All boundaries, P / R / F1 | Inside words, P / R / F1 | Dev boundaries reachable |")
    for scheme in (name for name in SCHEMES if name != "concat"):  # whose tokens are those of word
        records = arie.tokenize(arie.segment(texts), scheme)
        found = {(at, end) for at, record in enumerate(records) for _, end in record["tokens"]}
        reachable = [
            any(token[side] == mention[key] for token in record["tokens"])
            for record in arie.tokenize(arie.segment(gold), scheme)
            for mention in record["entities"] + record["events"]
            for side, key in enumerate(("start", "end"))
        ]
        share = sum(reachable) / len(reachable)
        inside = measures(inside_words(wanted), inside_words(found))
        print(f"| `{scheme}` | {measures(wanted, found)} | {inside} | {share:.2%} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
