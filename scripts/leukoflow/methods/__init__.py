"""A method: preprocessing, selection, model and calibration, tuned as one estimator."""
