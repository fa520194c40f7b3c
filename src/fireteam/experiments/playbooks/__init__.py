"""Trying a playbook in any game: rounds in which its learner calls the plays."""
