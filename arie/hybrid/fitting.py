"""scikit-learn's counterparts of WEKA's J48, LibSVM and Logistic."""

from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from arie.hybrid.classifiers import LEAF, Classifier, Integers, Linear, Tree
from arie.hybrid.encoding import ABSENT, Rows
from arie.hybrid.recipe import Settings

# An SVM has margins, not probabilities. With this factor, a word on the margin reads about 0.99.
MARGIN_SCALE = 3.0


def fit(rows: Rows, tags: Integers, tag_count: int, settings: Settings, seed: int) -> Classifier:
    return as_arrays(fit_estimator(rows, tags, settings, seed), rows, tag_count)


def one_hot(rows: Rows, width: int) -> csr_matrix:
    present = rows != ABSENT
    starts = np.concatenate([[0], present.sum(1).cumsum()])
    return csr_matrix((np.ones(starts[-1]), rows[present], starts), shape=(len(rows), width))


def fit_estimator(rows: Rows, tags: Integers, settings: Settings, seed: int) -> Any:
    # Under the thesis's features most words repeat another's row, so each row is fitted once, with a weight.
    table = np.ascontiguousarray(np.column_stack([rows, tags]))
    _, firsts, repeats = np.unique(table.view(f"V{table[0].nbytes}"), return_index=True, return_counts=True)
    matrix = one_hot(rows[firsts], int(rows.max()) + 1)
    if settings.classifier == "tree":
        smallest = min((settings.min_leaf - 0.5) / len(rows), 0.5)
        estimator = DecisionTreeClassifier(
            criterion="entropy", min_weight_fraction_leaf=smallest, random_state=seed
        )
    elif settings.classifier == "svm":
        dual = len(firsts) < matrix.shape[1]  # whichever has fewer variables; 0.1 is liblinear's default
        estimator = LinearSVC(C=settings.cost, dual=dual, tol=0.1 if dual else 1e-4, random_state=seed)
    else:
        estimator = LogisticRegression(C=settings.cost, max_iter=1000)
    return estimator.fit(matrix, tags[firsts], sample_weight=repeats)


def as_arrays(estimator: Any, rows: Rows, tag_count: int) -> Classifier:
    """`rows` are those that it was fitted on. A tag that none of them had is never predicted."""
    if isinstance(estimator, DecisionTreeClassifier):
        tree = estimator.tree_
        column_of = np.zeros(estimator.n_features_in_, np.int32)
        column_of[rows] = np.arange(rows.shape[1])
        values = np.where(tree.children_left == LEAF, ABSENT, tree.feature).astype(np.int32)
        children = np.column_stack([tree.children_left, tree.children_right]).astype(np.int32)
        shares = np.zeros((tree.node_count, tag_count), np.float32)
        shares[:, estimator.classes_] = tree.value[:, 0]
        return Tree(column_of[values], values, children, shares)
    slopes, intercepts = estimator.coef_, estimator.intercept_
    if len(slopes) == 1:  # two classes share one function, which favours the second
        slopes, intercepts = np.vstack([-slopes, slopes]) / 2, np.hstack([-intercepts, intercepts]) / 2
    scale = MARGIN_SCALE if isinstance(estimator, LinearSVC) else 1.0
    weights = np.zeros((slopes.shape[1], tag_count), np.float32)
    bias = np.full(tag_count, -np.inf, np.float32)
    weights[:, estimator.classes_], bias[estimator.classes_] = scale * slopes.T, scale * intercepts
    return Linear(weights, bias)
