"""The arena's two games for trees: a battle, and a short match of capture the flag."""
