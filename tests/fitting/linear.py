"""Fits linear models over named signals, by Newton's method."""

import numpy as np

STEPS = 12


def fit_choice(groups, ridge):
    """Weights that make a right member of each group the likeliest. A group is a list of (signals, is_right)."""
    groups = [group for group in groups if any(right for _, right in group)]
    names = _frequent([{name for signals, _ in group for name in signals} for group in groups])
    rows = [(_matrix([s for s, _ in group], names), np.array([right for _, right in group])) for group in groups]
    penalty, weights = _penalty(names, ridge), np.zeros(len(names))
    for _ in range(STEPS):
        slope, curvature = penalty * weights, np.diag(penalty)
        for signals, is_right in rows:
            used = np.flatnonzero(signals.any(axis=0))
            signals = signals[:, used]
            scores = signals @ weights[used]
            chances = np.exp(scores - scores.max()) + 1e-12
            chances /= chances.sum()
            wanted = chances * is_right / (chances @ is_right)
            slope[used] += signals.T @ (chances - wanted)
            centred = signals - chances @ signals
            curvature[np.ix_(used, used)] += centred.T @ (centred * chances[:, None])
        weights -= 0.6 * np.linalg.solve(curvature, slope)
    return _named(names, weights)


def fit_chance(examples, ridge):
    """Logistic regression over (signals, is_right)."""
    names = _frequent([signals for signals, _ in examples])
    signals, is_right = _matrix([s for s, _ in examples], names), np.array([right for _, right in examples])
    penalty, weights = _penalty(names, ridge), np.zeros(len(names))
    for _ in range(STEPS):
        chances = 1 / (1 + np.exp(-signals @ weights))
        curvature = signals.T @ (signals * (chances * (1 - chances))[:, None]) + np.diag(penalty)
        weights -= np.linalg.solve(curvature, signals.T @ (chances - is_right) + penalty * weights)
    return _named(names, weights)


def _frequent(name_sets):
    """A signal that few questions have would only be memorised."""
    names, counts = np.unique([name for names in name_sets for name in names], return_counts=True)
    return [str(name) for name in names[counts >= 8]]


def _penalty(names, ridge):
    # There are many pairings of a kind of question with a kind of chunk, so each is held closer to 0.
    return np.array([ridge * (3 if ">" in name else 1) for name in names], float)


def _matrix(rows, names):
    column = {name: at for at, name in enumerate(names)}
    matrix = np.zeros((len(rows), len(names)), np.float32)
    for at, signals in enumerate(rows):
        for name in signals.keys() & column.keys():
            matrix[at, column[name]] = signals[name]
    return matrix


def _named(names, weights):
    return {name: round(float(weight), 2) for name, weight in zip(names, weights, strict=True) if abs(weight) >= 0.05}
