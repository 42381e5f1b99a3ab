"""Where in its first word a mention starts. ANERcorp keeps وبغداد whole, and arie's own records do not."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from arie.hybrid.gold import Example
from arie.hybrid.sentences import Sentence
from arie.text.normalize import normalize, normalize_with_offsets

# For each word that starts a gold mention, the letters left out. None if the gold keeps words whole.
Cuts = dict[str, int] | None

MIN_SHARE_CUT = 0.01  # of the mentions; fewer are slips


def learn_cuts(examples: Iterable[Example]) -> Cuts:
    seen: dict[str, Counter[int]] = defaultdict(Counter)
    for example in examples:
        sentence, starts = example.sentence, {mention.start for mention in example.mentions}
        for (start, end), form in zip(sentence.spans, sentence.forms, strict=True):
            if (first := next((at for at in range(start, end) if at in starts), None)) is not None:
                seen[form["word"]][len(normalize(sentence.text[start:first]))] += 1
    whole, total = sum(own[0] for own in seen.values()), sum(own.total() for own in seen.values())
    if total - whole <= MIN_SHARE_CUT * total:
        return None
    return {word: own.most_common(1)[0][0] for word, own in seen.items()}


def mention_start(sentence: Sentence, at: int, cuts: Cuts) -> int:
    """As the gold has this word; or else as a rule that starts in it does; or else as the analyser does."""
    (start, end), match, form = sentence.spans[at], sentence.matches[at], sentence.forms[at]
    if cuts is None:
        return start
    if form["word"] not in cuts and match and match.start >= start:
        return match.start
    letters = cuts.get(form["word"], len(form.get("proclitics", "")))
    offsets = normalize_with_offsets(sentence.text[start:end])[1]
    return start + offsets[letters] if 0 < letters < len(offsets) else start
