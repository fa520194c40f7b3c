"""The verbs that set many runs or teams side by side."""
