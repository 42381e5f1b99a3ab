"""Where a word may hold a clitic, judged from its letters alone.

The rules cut wherever a mention could begin or end. A needless cut costs nothing, since the
tagger joins tokens and the encoder reads whole words; a missing cut loses a mention.
"""

import re

from arie.text.normalize import normalize_with_offsets
from arie.text.words import cached_by_word

_PRONOUNS = "هما|كما|هم|هن|ها|كم|كن|نا|ني|هون|كون|هوم|كوم|كو|كي|ه|ك|ي"
_PROCLITICS = re.compile(
    """
    (?P<conjunction> [وف] (?=..) )?
    (?P<particle>
        [بل] (?=..|[هكيو]$)
      | ك (?=...)
      | س (?=[يتنأ]..)            # the future, then its dialect forms
      | [حه] (?=[يتنأا]..)
      | غ (?=[يتن]..)
      | [عف] (?=...)              # dialects' short forms of على and في
      | م (?=ال..)
      | د (?=[ال]...)
      | يا (?=...)
    )?
    (?P<demonstrative> (?<=[بلعف]) ه (?=ال..) )?
    """,
    re.VERBOSE,
)
# The dialects write "his" as و, and close a negation with ش.
_ENCLITICS = re.compile(f"(?:{_PRONOUNS}|و|يا)(?P<negation>ش)?$")
_DEFINITE = re.compile("[وف]?[بكعف]?ال(?![تي]|د[تاي]?(?:[هكي]|نا)).{2,}")  # but not والده, التقاه
# Where a space may have been lost: after a letter that only ends words, or before an article.
_LOST_SPACE = re.compile("(?<=[ةى])(?=.)|(?<=...)(?=ال...)|(?<=....)(?=[وب]ال...)|(?<=....ل)(?=ل...)")
# Hardly any real word is this long: it is several run together, and any letter may start one.
_RUN_ON_LENGTHS = range(14, 100)

# Common words that only look as if they had a clitic.
_WHOLE_WORDS = frozenset(
    """
    في فى على علي عن عند عندما بعد بعض بين بينما بل بدون بدأ بدأت بداية بلد بلاد بلدة بيان بيت بناء
    كل كان كانت كانوا كما كيف كثير كثيرا كبير كبيرة كانون لكن لم لن لا لو ليس ليست لدى لماذا لجنة
    وزير وزارة وزراء وكالة وقت وجود وفد وفاة وسط وصل وصول واحد واحدة واشنطن ولاية وضع وفق وفقا وسائل وطني
    فقط فوق فترة فريق فرنسا فلسطين فبراير فكرة فرصة عام عاما عامة عدد عدة عدم عبر عمل عملية عمليات عليا
    عالم عشر عشرة عشرات عبد عضو علاقة عناصر عودة سياسة سيارة سيارات حيث حين حتى حالة حاليا حوالي
    هو هي هم هن هما هنا هناك هذا هذه هؤلاء ذلك تلك كذلك الذي التي اللي الله نحو أو او أي اي إلي الي
    يناير يونيو يوليو مايو تشرين سوريا تركيا روسيا ليبيا ألمانيا بريطانيا إيطاليا إسبانيا أفريقيا آسيا
    لبنان لندن بغداد بيروت باريس موسكو مهم أهم شبه وجه اتجاه تجاه مياه ملك بنك يمكن ممكن يكون تكون حكم
    """.split()
)


def _letter_cuts(word: str) -> set[int]:
    if word in _WHOLE_WORDS or len(word) < 2 or not "ء" <= word[0] <= "ۓ":
        return set()
    if len(word) in _RUN_ON_LENGTHS:
        return set(range(1, len(word)))
    cuts = set()
    proclitics = _PROCLITICS.match(word)
    assert proclitics  # every part is optional
    for part in ("conjunction", "particle", "demonstrative"):
        if proclitics[part]:
            cuts.add(proclitics.end(part))
            if word[proclitics.end(part) :] in _WHOLE_WORDS:
                return cuts
    cuts.update(joint.start() for joint in _LOST_SPACE.finditer(word))
    if not _DEFINITE.fullmatch(word):
        # Every reading counts: سكني ends in ني or in ي.
        for start in range(max(1, len(word) - 4), len(word)):
            enclitics = _ENCLITICS.match(word, start)
            if not enclitics or (start == 1 and word[0] not in "بلوفم"):
                continue
            if enclitics[0] != "يا" or word[:start].endswith(("ل", "ع", "ف", "ب", "و")):
                cuts.add(start)
            if enclitics["negation"]:
                cuts.add(len(word) - 1)
    return cuts


@cached_by_word
def clitic_cuts(word: str) -> tuple[int, ...]:
    """Offsets inside `word` at which a token ends. Diacritics stay with their letters."""
    letters, offsets = normalize_with_offsets(word)
    return tuple(sorted({offsets[cut] for cut in _letter_cuts(letters)} - {0}))
