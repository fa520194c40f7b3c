"""The default search: Bayesian optimisation over the edits of the best teams."""
