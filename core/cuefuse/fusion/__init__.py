"""Early and late fusion, as scikit-learn estimators on plain arrays."""

from cuefuse.fusion import matrices, odds

__all__ = ["matrices", "odds"]
