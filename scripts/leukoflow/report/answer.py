"""How each headline score stands against chance, and what a reader must be warned of."""

from dataclasses import dataclass
from itertools import product

import pandas as pd

from leukoflow.report.formats import counted, evaluation_name, in_words, percent
from leukoflow.report.results import CV, Analysis, Flow

# With fewer patients in a class, percentile bootstrap intervals are much too narrow.
FEW_PATIENTS = 10


@dataclass(frozen=True)
class Score:
    """A metric with its 95% interval, and what guessing would score."""

    metric: str
    value: float
    low: float
    high: float
    chance: float

    @property
    def standing(self) -> str:
        """`above`, `below` or `includes` chance by the whole interval, or else `undefined`."""
        if pd.isna([self.value, self.low, self.high]).any():
            return "undefined"
        # Files hold eight digits, so an interval that ends at a third must not count as off it.
        if self.low > self.chance + 1e-7:
            return "above"
        return "below" if self.high < self.chance - 1e-7 else "includes"


@dataclass(frozen=True)
class Headline:
    """One method's ROC-AUC and balanced accuracy in one evaluation."""

    method: str
    evaluation: str
    patients: int
    scores: list[Score]

    @property
    def standing(self) -> str:
        """What both scores agree on, or else `mixed`."""
        standings = {score.standing for score in self.scores}
        return standings.pop() if len(standings) == 1 else "mixed"


def headlines(analysis: Analysis, methods: list[str], evaluations: list[str]) -> list[Headline]:
    return [_headline(analysis, *pair) for pair in product(methods, evaluations)]


def _headline(analysis: Analysis, method: str, evaluation: str) -> Headline:
    metrics = analysis.metrics(method, evaluation)
    # Balanced accuracy averages over the classes present, and a test cohort may lack some.
    present = int((analysis.class_sizes(evaluation) > 0).sum())
    chances = {"roc_auc": 0.5, "balanced_accuracy": 1 / max(present, 2)}
    scores = []
    for name, chance in chances.items():
        row = metrics[name]
        scores.append(Score(name, row["value"], row["ci_low"], row["ci_high"], chance))
    return Headline(method, evaluation, int(metrics["roc_auc"]["n_patients"]), scores)


def unlabelled_tests(analysis: Analysis) -> dict[str, int]:
    """How many samples were scored in each test cohort that has no metrics."""
    return {
        name: len(analysis.rows("predictions", method=analysis.methods[0], evaluation=name))
        for name in analysis.settings["test"]
        if name not in analysis.evaluations
    }


def warnings(analysis: Analysis, cohorts: list[Flow]) -> list[str]:
    """Those that the figures call for, then the analysis' own, then those of its cohorts."""
    found = [
        f"{evaluation_name(evaluation)}: {message}"
        for evaluation in analysis.evaluations
        for message in _interval_warnings(analysis, evaluation)
        + _missed_classes(analysis, evaluation)
    ]
    if analysis.evaluations == [CV]:
        found.append(
            "No labelled test cohort was scored. Cross-validation speaks for patients like those "
            "in training; scores usually fall in another hospital or on another platform."
        )
    used = analysis.settings["train"] + analysis.settings["test"]
    inherited = [
        f"Cohort {cohort.name}: {message}"
        for cohort in cohorts
        if cohort.name in used
        for message in cohort.messages("warning")
    ]
    return found + analysis.flow.messages("warning") + inherited


def _interval_warnings(analysis: Analysis, evaluation: str) -> list[str]:
    found = []
    scores = _headline(analysis, analysis.methods[0], evaluation).scores
    if any(score.low == score.high == 1 for score in scores):
        found.append(
            "a perfect score has an interval of zero width, which is not certainty. Resampling "
            "these patients cannot show errors that were not seen; new patients may bring some."
        )
    sizes = analysis.class_sizes(evaluation, "patient")
    few = sizes[sizes.between(1, FEW_PATIENTS - 1)]
    if len(few):
        classes = in_words(f"{counted(size, 'patient')} in “{name}”" for name, size in few.items())
        found.append(f"with only {classes}, the intervals are likely to be too narrow.")
    return found


def _missed_classes(analysis: Analysis, evaluation: str) -> list[str]:
    """A good ROC-AUC can hide a class that is mostly called wrongly."""
    rows = analysis.labelled(analysis.methods[0], evaluation)
    recall = (rows["predicted"] == rows["truth"]).groupby(rows["truth"]).mean()
    missed = [f"“{name}” ({percent(share)} right)" for name, share in recall[recall < 0.5].items()]
    return [f"most samples were called wrongly in {in_words(missed)}."] if missed else []
