from itertools import pairwise
from random import Random

import pytest
from conftest import jsonl

from arie.errors import ArieError
from arie.runtime.joined_labels import part_shares, part_spans
from arie.steps import Tokenize
from arie.training.corpus import Corpus
from arie.training.examples import tokenized
from arie.training.projection import project
from arie.training.recipe import Data


def mention(start, end, label="PER"):
    return {"id": f"{start}-{end}", "start": start, "end": end, "type": label}


def spans(groups):
    return [[(m["id"], m["start"], m["end"]) for m in group] for group in groups]


def cut_up(random, length, kept):
    cuts = sorted({0, length, *random.choices(range(length), k=random.randrange(length))})
    return [span for span in pairwise(cuts) if random.random() < kept]


def by_brute_force(record, layer, join):
    tokens = [set(range(*token)) for token in record["tokens"]]
    cells = {m["id"]: set(range(m["start"], m["end"])) for m in layer}
    claims = {}
    for name, own in cells.items():
        shared = [len(own & token) for token in tokens]
        if any(shared) and sum(bool(own & set(range(*s))) for s in record["sentences"]) == 1:
            most = [at for at, n in enumerate(shared) if 2 * n > len(tokens[at]) or 2 * n > len(own)]
            claims[name] = most or [shared.index(max(shared))]

    def owner(at):
        return max((name for name in claims if at in claims[name]), key=lambda n: len(cells[n] & tokens[at]))

    groups, taken = [], set()
    for name, claim in claims.items():
        if own := [at for at in claim if join or owner(at) == name]:
            if taken.isdisjoint(own):
                groups.append([])
            groups[-1].append((name, min(tokens[own[0]]), max(tokens[own[-1]]) + 1))
            taken.update(own)
    return groups


@pytest.mark.parametrize("join", [False, True])
def test_projection_agrees_with_brute_force(join):
    random, moved, shared = Random(1), 0, 0
    for _ in range(1500):
        tokens, layer = cut_up(random, 20, 0.8), [mention(*span) for span in cut_up(random, 20, 0.7)]
        stop = random.choice([20, *(end for _, end in tokens)])
        sentences = [(0, stop), (stop, 20)] if stop < 20 else [(0, 20)]
        record = {"text": "abcdefghijklmnopqrst", "sentences": sentences, "tokens": tokens}
        found = spans(project(record, random.sample(layer, len(layer)), lambda _: join))
        assert found == by_brute_force(record, layer, join)
        moved += sum(name != f"{start}-{end}" for group in found for name, start, end in group)
        shared += sum(len(group) > 1 for group in found)
    assert moved > 1000
    assert bool(shared) == join


def test_the_examples_of_the_thesis():
    reporter = {"text": "مراسلتنا", "sentences": [[0, 8]], "tokens": [[0, 5], [5, 8]]}
    found = project(reporter, [mention(0, 6), mention(6, 8, "ORG")])
    assert spans(found) == [[("0-6", 0, 5)], [("6-8", 5, 8)]]
    asked = {"text": "سألتها", "sentences": [[0, 6]], "tokens": [[0, 3], [3, 6]]}
    assert spans(project(asked, [mention(3, 4), mention(4, 6)])) == [[("4-6", 3, 6)]]


def test_diacritics_have_no_vote():
    record = tokenized({"text": "بَّيْته"}, Tokenize.named("word"))
    layer = [mention(0, 3), mention(3, 7, "ORG")]
    assert spans(project(record, layer)) == [[("3-7", 0, 7)]]
    layer = [mention(0, 3), mention(5, 7, "ORG")]
    assert spans(project(record, layer)) == [[("5-7", 0, 7)]]


@pytest.mark.parametrize(
    ("text", "count", "parts"),
    [
        ("مراسلتنا", 2, ["مراسلت", "نا"]),
        ("مُراسِلَتُنا", 2, ["مُراسِلَتُ", "نا"]),
        ("وزير خارجيتها", 2, ["وزير خارجيت", "ها"]),
        ("سألتها", 3, ["سأل", "ت", "ها"]),
        ("ويقولون", 2, ["ويقولو", "ن"]),
        ("له", 3, ["ل", "ه"]),
        ("و", 2, ["و"]),
    ],
)
def test_a_joined_mention_is_cut_at_its_pronoun(text, count, parts):
    found = part_spans(text, 0, (text.rfind(" ") + 1, len(text)), count)
    assert [text[start:end] for start, end in found] == parts


def test_each_part_gets_the_shares_of_every_label_that_has_it():
    labels, joined = ["ORG", "PER", "PER+ORG", "PER+PER"], {"PER+ORG": ["PER", "ORG"], "PER+PER": ["PER"] * 2}
    assert part_shares(labels, [0.125, 0.125, 0.5, 0.25], joined) == [[0.125, 0.875, 0, 0], [0.5, 0.25, 0, 0]]
    assert part_shares(labels, [0.5, 0.125, 0.125, 0.25], joined) == [[0.5, 0.5, 0, 0]]


def arrival(number):
    who = ["مراسلت", "مدير", "طبيب", "محامي"][number % 4]
    pronoun, label = [("نا", "ORG"), ("ه", "PER"), ("", "")][number % 3]
    text = f"وصل {who}{pronoun} {['أمس', 'صباحا', 'ليلا', 'ظهرا', 'مساء'][number % 5]}"
    first = mention(4, 4 + len(who))
    if not pronoun:
        return {"id": number, "text": text, "entities": [first], "relations": []}
    second = mention(first["end"], first["end"] + len(pronoun), label)
    relation = {"type": f"OF-{label}", "head": first["id"], "tail": second["id"]}
    return {"id": number, "text": text, "entities": [first, second], "relations": [relation]}


@pytest.fixture
def arrivals(tmp_path):
    (tmp_path / "arrivals.jsonl").write_bytes(jsonl(*map(arrival, range(30))))
    return [str(tmp_path / "arrivals.jsonl")]


def test_concat_learns_only_the_joins_that_it_meets(arrivals):
    head = Corpus.read(Data(train=arrivals), 1, None, scheme="concat").head
    assert head.joined == {"PER+ORG": ["PER", "ORG"], "PER+PER": ["PER", "PER"]}
    assert not Corpus.read(Data(train=arrivals), 1, None, scheme="word").head.joined
    with pytest.raises(ArieError, match="concat needs the tagger crf"):
        Corpus.read(Data(train=arrivals, tagger="span"), 1, None, scheme="concat")


def test_a_concat_model_writes_ordinary_records(tmp_path, arrivals, shell):
    from tiny_training import prepare, tiny_recipe

    from arie.training.run import train

    recipe = tiny_recipe(prepare(tmp_path), evaluations=1)
    recipe.scheme, recipe.data = "concat", [Data(train=arrivals)]
    train(recipe, tmp_path / "model", "cpu", 1)
    steps = "tokenize --scheme concat | arie tag-nodes --model model | arie classify-edges | arie decode"
    piped = shell(f"arie segment arrivals.jsonl | arie {steps}")
    assert piped.stdout == shell("arie extract --model model arrivals.jsonl").stdout
    rows = shell("arie score arrivals.jsonl", piped.stdout).records
    assert {row["task"]: row["f1"] for row in rows} == {"entity": 100, "relation": 100, "overall": 100}
