"""The hybrid's parts, against scikit-learn and against enumeration."""

import itertools
from random import Random

import numpy as np
import pytest

from arie.errors import ArieError
from arie.hybrid import encoding
from arie.hybrid.analysis import describe
from arie.hybrid.classifiers import Linear
from arie.hybrid.derived import DERIVED_RULES, runs_with
from arie.hybrid.encoding import Vocabulary
from arie.hybrid.features import FAMILIES, GROUPS, THESIS_FAMILIES, feature_names
from arie.hybrid.fitting import as_arrays, fit_estimator, one_hot
from arie.hybrid.folds import cross_validate
from arie.hybrid.gold import Example
from arie.hybrid.lists import class_of, read_list
from arie.hybrid.model import Group, Hybrid
from arie.hybrid.patterns import rank_patterns
from arie.hybrid.proclitics import learn_cuts, mention_start
from arie.hybrid.recipe import CLASSIFIERS, Settings
from arie.hybrid.sentences import Observer, Sentence
from arie.hybrid.smoothing import affinities, smoothed
from arie.hybrid.tags import Mention, Run, TagSet, runs_of
from arie.rules import Match
from arie.text.words import WORD

UNANALYSED = ("rules", "gazetteers", "surface", "rule-names", "words")
WORDS = "زار وصل إلى في مصر تونس بغداد محمد أحمد الرئيس شركة أمس 2019 مارس".split()


def random_sentences(seed, count, words=WORDS):
    random = Random(seed)
    texts = [" ".join(random.choices(words, k=random.randint(1, 9))) for _ in range(count)]
    observer = Observer(None)
    return [sentence for text in texts for sentence in observer.sentences({"text": text})]


def by_hand(*words):
    """Each word is (part of speech, its gazetteers, the rules' type)."""
    spans = [(2 * at, 2 * at + 1) for at in range(len(words))]
    return Sentence(
        " ".join("ابتثجحخ"[: len(words)]),
        spans,
        [{"pos": pos} for pos, _, _ in words],
        [
            type and Match(*span, type, "r", None, None, False)
            for span, (*_, type) in zip(spans, words, strict=True)
        ],
        [frozenset(listed.split()) for _, listed, _ in words],
    )


def test_the_thesis_has_33_39_and_33_features():
    assert [len(feature_names(group, THESIS_FAMILIES)) for group in GROUPS] == [33, 39, 33]


def test_without_its_two_families_no_feature_reads_a_rule():
    families = [family for family in FAMILIES if family not in ("rules", "rule-names")]
    assert not [name for name in feature_names("names", families, 2) if "rule" in name]


@pytest.mark.parametrize("present", [(0, 1), (0, 1, 2, 4)])
@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_a_stored_classifier_predicts_as_scikit_learn_does(classifier, present, tmp_path):
    vocabulary, rows = Vocabulary.learn(feature_names("names", UNANALYSED), random_sentences(1, 80))
    noise = np.random.default_rng(1).random(len(rows)) < 0.2
    gold = np.array(present, np.int32)[(rows[:, 2] + rows[:, 3] + noise) % len(present)]
    estimator = fit_estimator(rows, gold, Settings(classifier, cost=1), seed=1)
    tags = TagSet(["A", "B"], boundaries=True)
    group = Group(vocabulary, as_arrays(estimator, rows, tags.count), tags, np.ones((5, 5), np.float32))
    Hybrid({"names": group}, Observer(None), None, []).save(tmp_path)
    stored = Hybrid.load(tmp_path).groups["names"]

    unseen = random_sentences(2, 60, [*WORDS, "كتاب", "Nakhla"])
    found = np.concatenate([stored.probabilities(sentence) for sentence in unseen])
    blocks = [block for sentence in unseen for block in vocabulary.encode(sentence)]
    matrix = one_hot(np.concatenate(blocks), estimator.n_features_in_)
    assert found.argmax(1).tolist() == estimator.predict(matrix).tolist()
    assert set(found.argmax(1)) == set(present)
    if classifier != "svm":
        assert found[:, present] == pytest.approx(estimator.predict_proba(matrix), abs=1e-4)


def test_blocks_do_not_change_the_rows(monkeypatch):
    sentences = random_sentences(3, 20)
    vocabulary, rows = Vocabulary.learn(feature_names("amounts", UNANALYSED), sentences)
    monkeypatch.setattr(encoding, "BLOCK_WORDS", 2)
    assert (np.concatenate([block for s in sentences for block in vocabulary.encode(s)]) == rows).all()


def test_a_word_sees_its_neighbours_rules_and_gazetteers():
    [sentence] = Observer(None).sentences({"text": "زار الوفد وبغداد ."})
    assert sentence.column("rule", -1, 5) == ["#", "O", "O", "LOC", "O", "#"]
    assert sentence.column("in-LOC", 0, 4) == sentence.column("dot", 0, 4) == ["", "", "1", ""]


def test_proclitics_are_cut_as_the_gold_cuts_them():
    [sentence] = Observer(None).sentences({"text": "وَزمبورا وبغداد وليدز"})
    whole = learn_cuts([Example(sentence, [Mention(0, 8, "LOC")])])
    assert [mention_start(sentence, at, whole) for at in range(3)] == [0, 9, 16]
    cut = learn_cuts([Example(sentence, [Mention(2, 8, "LOC")])])
    assert [mention_start(sentence, at, cut) for at in range(2)] == [2, 10]  # by the gold; by a rule


def test_an_analysis_becomes_attributes():
    city = {"pos": "noun_prop", "stemgloss": "Cairo", "atbtok": "وَ+_لِ+_القاهِرَة", "prc1": "li_prep"}
    found = describe("وللقاهرة", [city])
    assert [found[key] for key in ("proclitics", "prc1", "proper", "capital")] == ["ول", "li_prep", "1", "1"]
    assert describe("عادل", [{"pos": "adj", "stemgloss": "fair"}, city])["class"] == "adj*"
    assert [describe("كريتيان", [])[key] for key in ("pos", "class", "capital")] == [
        "noun_prop",
        "unknown",
        "",
    ]


@pytest.mark.parametrize("seed", range(8))
def test_smoothing_gives_the_chains_marginals(seed):
    random, tags = np.random.default_rng(seed), TagSet(["A", "B"], boundaries=True)
    moves = affinities(random.integers(0, 5, 50), tags, 0.7, 0.5)
    probabilities = random.dirichlet(np.ones(5), 1 + seed % 4).astype(np.float32)
    expected = np.zeros(probabilities.shape)
    for path in itertools.product(range(5), repeat=len(probabilities)):
        cells = (range(len(path)), path)
        expected[cells] += probabilities[cells].prod() * moves[(0, *path), (*path, 0)].prod()
    found = smoothed(probabilities, moves)
    assert found == pytest.approx(expected / expected.sum(1, keepdims=True), abs=1e-4)
    assert not found[0, [2, 4]].any()


def test_only_boundaries_keep_neighbours_of_one_type_apart():
    runs = [Run(0, 2, "A"), Run(2, 3, "A"), Run(3, 4, "B"), Run(5, 6, "B")]
    for boundaries, expected in ((True, runs), (False, [Run(0, 3, "A"), *runs[2:]])):
        tags = TagSet(["A", "B"], boundaries)
        certain = np.eye(tags.count, dtype=np.float32)[tags.encode(runs, 6)]
        assert [run for run, _ in tags.decode(certain)] == expected


def test_the_longest_mention_wins_a_word_and_an_enclitic_is_none():
    text = "بجامعة تونس وسيارته"
    mentions = [Mention(7, 11, "LOC"), Mention(1, 11, "ORG"), Mention(18, 19, "PER")]
    assert runs_of(text, [word.span() for word in WORD.finditer(text)], mentions) == [Run(0, 2, "ORG")]


def test_a_list_as_windows_saves_it(tmp_path):
    path = tmp_path / "list.tsv"
    path.write_bytes("\ufeffأَحمد\tPER\r\n\r\n  كفر قاسم \r\n".encode())
    words = read_list(str(path))
    assert [class_of(word, words) for word in ("احمد", "وأحمد", "قاسم", "في")] == [
        "PER",
        "PER+",
        "listed",
        "",
    ]
    path.write_bytes("أحمد\n".encode() + "تونس".encode("cp1256"))
    with pytest.raises(ArieError, match=":2: not UTF-8"):
        read_list(str(path))


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_folds_learn_what_repeats_and_never_see_their_own_words(classifier):
    gold = np.random.default_rng(1).integers(0, 2, 200).astype(np.int32)
    tags, settings = TagSet(["A"], False), Settings(classifier, cost=10, min_leaf=1, other_weight=1)
    assert (cross_validate(gold[:, None] + 1, gold, tags, settings, 1, folds=4) == gold).all()
    unique = np.arange(1, 201, dtype=np.int32)[:, None]
    assert (cross_validate(unique, gold, tags, settings, 1, folds=4) == gold).mean() < 0.65


@pytest.mark.parametrize(
    ("number", "words", "expected"),
    [
        (
            0,
            [("noun_prop", "PER", "PER"), ("noun_prop", "", None), ("noun_prop", "", None)],
            [(0, 2, "PERS")],
        ),
        (0, [("noun", "PER", None), ("noun_prop", "", None)], [(1, 2, "PERS")]),
        (1, [("noun_prop", "LOC", None), ("noun_prop", "LOC", None)], [(0, 1, "LOC"), (1, 2, "LOC")]),
        (1, [("noun", "LOC", None), ("noun_prop", "LOC", "ORG")], [(1, 2, "ORG")]),
        (2, [("noun_prop", "LOC", "LOC"), ("noun_prop", "", None)], [(0, 2, "LOC")]),
        (3, [("noun", "ORG", None), ("adj", "ORG", None), ("adj", "", None)], [(0, 2, "ORG")]),
    ],
)
def test_the_derived_rules(number, words, expected):
    rule = list(DERIVED_RULES.values())[number]
    assert runs_with([rule], by_hand(*words), ["PERS", "LOC", "ORG"]) == expected


def test_patterns_are_ranked_by_the_words_that_only_the_hybrid_gets_right():
    # This hybrid calls every proper noun a person, and nothing else.
    proper = Linear(np.array([[0, 0], [0, 20]], np.float32), np.array([10, 0], np.float32))
    moves = np.ones((2, 2), np.float32)
    group = Group(Vocabulary({"pos@0": {"noun_prop": 1}}), proper, TagSet(["PER"], False), moves)
    model = Hybrid({"names": group}, Observer(lambda word: {}), None, [])
    missed = by_hand(("noun", "PER", None), ("noun_prop", "", None))
    examples = [Example(missed, [Mention(2, 3, "PER")])] * 3 + [Example(missed, [])]
    examples.append(Example(by_hand(("adj", "PER", "PER")), []))
    first, second = rank_patterns(model, examples)
    keys = ("gold", "rules", "pos", "previous_gazetteers", "wins", "words", "gain")
    assert [first[key] for key in keys] == ["PER", "O", "noun_prop", "PER", 3, 4, 2]
    assert [second[key] for key in keys] == ["O", "PER", "adj", "#", 1, 1, 1]
    assert first["examples"][0] == "ا [ب]"
