"""Many runs over a grid of settings, what they show, and measures of how hard a search is."""
