"""Choosing the samples of a test cohort that a saved model may fairly be scored on."""

from dataclasses import replace

from leukoflow.cohorts.cohort import Cohort
from leukoflow.cohorts.layers import Layer
from leukoflow.errors import InputError, listing
from leukoflow.evaluation.identity import Source, link_patients
from leukoflow.evaluation.pooling import analysis_view, keep_complete, keep_samples
from leukoflow.evaluation.task import Classification
from leukoflow.evaluation.training_set import keep_listed
from leukoflow.notes import Notes
from leukoflow.prediction.scoring import check_coverage
from leukoflow.preprocessing.matching import Assay, find_features


def build_test_sets(
    train: list[Source],
    tests: list[Source],
    training: Cohort,
    task: Classification,
    label: str,
    notes: Notes,
) -> dict[str, Cohort]:
    """Each test cohort's samples that have its layers and whose patient was not trained on."""
    patients = link_patients(train + tests, notes)
    trained_on: set[str] = set()
    for source, own in zip(train, patients, strict=False):
        used = training.table["source_sample"][training.table["cohort"] == source.name]
        trained_on.update(own[source.cohort.table["sample"].isin(used)])

    test_sets = {}
    for source, own in zip(tests, patients[len(train) :], strict=True):
        layers = [name for name in training.layers if name in source.cohort.layers]
        for name in layers:
            where = f"The layer '{name}' of the test cohort '{source.name}'"
            _check_layer(training.layers[name], source.cohort.layers[name], where)
        cohort = analysis_view(source, train[0], layers, label)
        cohort = replace(cohort, table=cohort.table.assign(patient=own))
        notes.count(f"{source.name}: in the cohort", len(own))
        cohort = _keep_new_patients(cohort, trained_on, source.name, notes)
        cohort = keep_complete(_keep_labelled(cohort, task, source, notes), source.name, notes)
        if cohort.table.empty:
            raise InputError(
                f"No sample of the test cohort '{source.name}' has all of {listing(layers)}. "
                "Check its files, or use fewer `layers`."
            )
        test_sets[source.name] = cohort
    return test_sets


def _check_layer(wanted: Layer, layer: Layer, where: str) -> None:
    Assay.of(wanted).check(layer, where)
    check_coverage(wanted.features, find_features(wanted.features, wanted.genes, layer) >= 0, where)


def _keep_new_patients(cohort: Cohort, trained_on: set[str], name: str, notes: Notes) -> Cohort:
    seen = cohort.table["patient"].isin(trained_on)
    remedy = "If the ids match by chance, give each cohort a `study` name of its own."
    if seen.all():
        raise InputError(
            f"Every patient of the test cohort '{name}' is in training too "
            f"({listing(cohort.table['sample'])}), so none is left to test on. {remedy}"
        )
    if seen.any():
        notes.warn(
            f"{listing(cohort.table['sample'][seen])} of the test cohort '{name}' come from "
            f"patients who are in training, and are left out. {remedy}"
        )
    return keep_samples(
        cohort, ~seen, f"{name}: a new patient", "the patient is in training", notes
    )


def _keep_labelled(cohort: Cohort, task: Classification, source: Source, notes: Notes) -> Cohort:
    """Samples without any label stay: they get a prediction, and count in no metric."""
    labels = sorted(set(cohort.table["label"]) - {""})
    cohort = keep_listed(cohort, task, source.name, notes)
    absent = [name for name in task.classes if name not in set(cohort.table["truth"])]
    if not labels:
        notes.info(f"The test cohort '{source.name}' has no labels: it is scored, without metrics.")
    elif absent == task.classes:
        raise InputError(
            f"No label of the test cohort '{source.name}' ({source.table_path}: {listing(labels)}) "
            f"is in a class ({listing(task.classes)}). Map them with `recode` or `classes`."
        )
    elif absent:
        notes.warn(
            f"The test cohort '{source.name}' has no sample of {listing(absent)}, so its metrics "
            f"cover the other classes alone. Its labels are {listing(labels, 10)}."
        )
    return cohort
