"""Early and late fusion, as scikit-learn estimators on plain arrays."""
