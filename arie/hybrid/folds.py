"""The thesis's protocol: WEKA's stratified cross-validation, in which every word is an instance."""

import numpy as np
from sklearn.model_selection import StratifiedKFold

from arie.hybrid.classifiers import Integers
from arie.hybrid.encoding import ABSENT, Rows
from arie.hybrid.fitting import fit
from arie.hybrid.recipe import Settings
from arie.hybrid.tags import TagSet


def cross_validate(
    rows: Rows, gold: Integers, tags: TagSet, settings: Settings, seed: int, folds: int = 10
) -> Integers:
    """For each word, its label (0 for Other) from a classifier that was fitted without its fold.

    There is no smoothing: a neighbour's classifier has seen this word's gold, and would leak it.
    """
    found = np.zeros_like(gold)
    for fitted, held in StratifiedKFold(folds, shuffle=True, random_state=seed).split(rows, gold):
        classifier = fit(rows[fitted], gold[fitted], tags.count, settings, seed)
        known = np.where(rows[held] <= rows[fitted].max(), rows[held], ABSENT)  # the rest have no weights
        shares = tags.label_shares(classifier.probabilities(known))
        shares[:, 0] *= settings.other_weight
        found[held] = shares.argmax(1)
    return found
