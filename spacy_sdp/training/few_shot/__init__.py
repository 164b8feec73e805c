"""The few-shot workflow, and the experiments of Li et al. (2024)."""
