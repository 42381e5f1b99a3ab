"""Setting a distillation up: the teacher, the student's heads, and the unlabelled text."""

from dataclasses import replace

from arie.errors import ArieError
from arie.records import Record, is_failed
from arie.runtime.loading import Bundle
from arie.steps import Tokenize
from arie.streams.reading import read_records
from arie.training.corpus import Corpus, hold_out
from arie.training.distillation import Teacher
from arie.training.evaluation import decoded, predict
from arie.training.recipe import Recipe


def open_teacher(recipe: Recipe, device: str, cores: int) -> Teacher:
    """On a CPU, half of the cores run the teacher."""
    bundle = Bundle(recipe.distil.teacher, device, cores)
    bundle.require_encoder()
    config = bundle.config
    if any((head.tagger, head.edges.scorer) != ("crf", "pairwise") for head in config.heads.values()):
        raise ArieError(f"{recipe.distil.teacher}: a teacher needs the tagger crf and the scorer pairwise")
    if recipe.scheme not in ("", config.scheme):
        raise ArieError(f"the teacher reads the scheme {config.scheme}; remove the recipe's `scheme`")
    return Teacher(bundle.model, recipe.distil, cores // 2 if device == "cpu" else 0)


def with_teachers_heads(
    recipe: Recipe, teacher: Teacher, corpora: list[Corpus]
) -> tuple[list[Corpus], list[Record]]:
    """The teacher's heads first, and the text. A head with no gold is scored against the teacher."""
    model, labelled = teacher.model, {corpus.name: corpus for corpus in corpora}
    records = read_records(recipe.distil.text) if recipe.distil.text else ()
    texts = [{"id": record["id"], "text": record["text"]} for record in records if not is_failed(record)]
    if missing := [name for name in model.config.heads if name not in labelled]:
        if not texts:
            raise ArieError(
                f"the teacher's head {missing[0]} needs [[data]] of its name, or `text` in [distil]"
            )
        texts, held = hold_out(texts, recipe.seed)
        tokenize = Tokenize(model.config.scheme, lambda: model.splitter.cuts)
        for name in missing:
            dev = decoded(model, name, predict(model, name, tokenize, held))
            labelled[name] = Corpus(name, [], dev, replace(model.config.heads[name], calibration={}))
    return [labelled[name] for name in dict.fromkeys([*model.config.heads, *labelled])], texts
