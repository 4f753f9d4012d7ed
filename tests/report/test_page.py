"""The sections after the answer, and the page as a whole."""

import subprocess
import sys

from leukoflow.evaluation.metrics import METRICS


def test_sample_flow(page):
    assert "has a label 60 2 the label is missing '007', '<b>x</b>'" in page.rows("samples")
    assert "Expression was logged. warning Mind unused." in page.text("samples")


def test_every_metric_with_its_sd_and_interval(page):
    own = page.table("metrics").query("method == 'rfe+svm'").set_index(["evaluation", "metric"])
    cells = {
        "cv": "{value:.3f} SD {sd:.3f} {ci_low:.3f} to {ci_high:.3f}",
        "external": "{value:.3f} {ci_low:.3f} to {ci_high:.3f}",
    }
    for evaluation, cell in cells.items():
        row = " ".join(cell.format(**own.loc[evaluation, metric]) for metric in METRICS)
        assert f"rfe+svm {row}" in page.rows("metrics-1")
    assert "“other” would have an accuracy of 0.625" in page.text("metrics-1")


def test_comparison(page):
    row = page.table("comparisons").set_index("metric").loc["roc_auc"]
    figures = "{difference:.3f} {cohens_d:.2f} {t:.2f} {p:.3f} {t_corrected:.2f} {p_corrected:.3f}"
    text = page.text("comparison-1")
    assert f"rfe+svm pca+svm {figures.format(**row)}" in text
    assert "The plain paired t-test overstates" in text
    assert "The best score of several methods is optimistic" in text


def test_comparison_says_which_methods_differ_from_the_first(report):
    methods = {"rfe+svm": 0, "pca+svm": 30, "cca+svm": -30, "lasso+svm": 0}
    text = report(methods=methods, repeats=3).text("comparison-1")
    assert "cca+svm scored below rfe+svm; lasso+svm cannot be told from rfe+svm" in text
    assert "pca+svm scored above rfe+svm;" in text


def test_feature_counts(page):
    counts = page.table("feature_counts").query("method == 'rfe+svm' and n_features == 100")
    accuracy = counts.set_index("metric").loc["accuracy"]
    row = page.rows("counts-1")[2]
    assert row.startswith(f"rfe+svm 100 99 {accuracy['value']:.3f} ({accuracy['sd']:.3f})")
    assert row.endswith("1.000 (0.000)")


def test_top_features_and_layers(page):
    assert page.rows("features-1")[1:7] == [
        "cnv 0 0.0%",
        "rna 2 100.0%",
        "Feature Layer Frequency Importance",
        "HOXA9 ENSG1 rna 100% 75.00%",
        "rare1 rna 33% 8.33%",
        "rare2 rna 33% 8.33%",
    ]
    assert "The first 3 of 4 features" in page.text("features-1")


def test_tuned_settings(page):
    assert {"C 1 (4) 10 (2)", "rfe_kernel rbf (fixed)"} <= set(page.rows("tuning-1"))


def test_methods_paragraph_follows_the_settings(page, report):
    text = page.text("methods-1")
    for words in [
        "cnv (counts, 1,200 features) and rna (counts, 1,200 features).",
        "ComBat",
        "kept (the most variable, at most 8,000 per layer), gaps",
        "rfe+svm used recursive feature elimination, then a class-weighted RBF SVM;",
        "3 outer folds, stratified by class, and 2 repeats",
        "4 inner folds",
        "applied unchanged to the cohort “external”",
        "200 bootstrap resamples",
    ]:
        assert words in text
    preprocess = {"combat": False, "scaling": "zscore", "max_features": {"rna": 500}}
    text = report(preprocess=preprocess, cv={"folds": "folds.tsv"}).text("methods-1")
    assert "ComBat" not in text
    for words in ["at most 500 of rna)", "mean 0 and SD 1", "from a supplied file and 1 repeat;"]:
        assert words in text


def test_one_method_without_a_selector(report):
    page = report(methods={"none+svm": 2})
    assert "nothing to compare" in page.text("comparison-1")
    assert "no curve to draw" in page.text("counts-1")
    assert "its frequencies show no selection" in page.text("features-1")
    assert "gamma 0.1 (2) 0.3 (0) 1 (1)" in page.rows("tuning-1")


def test_no_analyses_and_the_simulated_banner(page, report):
    empty = report(analyses=(), simulated=["train"])
    assert "nothing was predicted" in empty.text("answer")
    assert "Simulated data. Results from the cohort “train”" in empty.text("simulated")
    assert "not a medical device" in empty.html
    assert "imulated" not in page.html


def test_users_text_stays_text(report):
    markup = "</script></style><img src=x>{{ 7 * 7 }}&amp;"
    classes = [markup, "t(8;21) [q22.1]", "a\\b \"c\" 'd'", "constructor", "-7", "NA"]
    page = report(title=markup, classes=classes, feature=markup, tests={"<i>": classes * 2})
    assert page.text("title") == page.text("h1") == markup
    assert markup in page.text("features-1")
    assert page.rows("curves-1")[0].endswith(" ".join(classes))
    assert f"Cross-validation {' '.join(classes)} " in page.text("curves-1")  # the legend
    assert not {tag for tag, _ in page.tags} & {"script", "img", "i", "b"}


def test_page_is_self_contained_and_its_links_lead_somewhere(page):
    attributes = [own for _, own in page.tags]
    ids = [f"#{own['id']}" for own in attributes if "id" in own]
    links = {own[key] for own in attributes for key in own if key.endswith(("href", "src"))}
    assert len(ids) == len(set(ids))
    assert links
    assert links <= set(ids)
    assert not any(text in page.html for text in ("<script", "<link", "@import", "url("))


def test_report_loads_no_modelling_code():
    script = "import sys, leukoflow.report.page; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"sklearn", "scipy", "leukoflow.evaluation"} & set(loaded)
