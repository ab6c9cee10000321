"""Accuracy and speed, measured beside peers. Run each as `python -m benchmarks.NAME DATA`."""
