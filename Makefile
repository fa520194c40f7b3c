PYTHON ?= python3
# The easier of the paper's middle environments, where a first run beats the enemy.
ARGS ?= --view 350

INSTALL = -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

# The viewer's linter needs Node.js. Without it, the check is left out, except in CI.
BIOME = $(if $(or $(CI),$(shell command -v npx)),npx --yes @biomejs/biome@2.6.11,@echo No npx for biome)

# Any warning, such as a link that leads nowhere, fails the build.
SITE = .venv/bin/sphinx-build --quiet --fail-on-warning --fresh-env docs build/site

.PHONY: run test test-slow docs format benchmark picture

run: .venv/installed
	.venv/bin/fireteam evolve $(ARGS)

test: .venv/installed-dev
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	$(BIOME) check --error-on-warnings
	.venv/bin/mypy
	.venv/bin/lint-imports
	$(SITE)
	.venv/bin/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

test-slow: .venv/installed-peers
	.venv/bin/mypy --platform win32 --cache-dir .mypy_cache/win32 src
	.venv/bin/pytest -m slow --numprocesses 2 --dist worksteal

docs: .venv/installed-dev
	.venv/bin/python scripts/reference.py
	$(SITE)
	@echo Open build/site/index.html

format: .venv/installed-dev
	.venv/bin/ruff format
	.venv/bin/ruff check --fix
	$(BIOME) check --write

picture: .venv/installed-dev
	.venv/bin/python scripts/picture.py

benchmark: .venv-benchmark/installed
	.venv-benchmark/bin/python benchmarks/speed.py
	.venv-benchmark/bin/python benchmarks/costs.py
	.venv-benchmark/bin/python benchmarks/threads.py
	.venv-benchmark/bin/python benchmarks/growth.py
	.venv-benchmark/bin/python benchmarks/resources.py
	.venv-benchmark/bin/python benchmarks/waiting.py
	.venv-benchmark/bin/python benchmarks/thinking.py
	.venv-benchmark/bin/python benchmarks/engine_profile.py
	.venv-benchmark/bin/python benchmarks/decisions.py

# pip would make bytecode on one core, and of the libraries' own tests too. Like pip, go on if a
# file has none.
.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	.venv/bin/python $(INSTALL) --no-compile --editable .
	-.venv/bin/python -m compileall -qq -j 0 -x /tests/ .venv/lib src
	@touch $@

.venv/installed-dev: .venv/installed
	.venv/bin/python $(INSTALL) --editable '.[dev]'
	@touch $@

# The slow tests run every benchmark, whose peers bring in JAX and PyTorch.
.venv/installed-peers: .venv/installed-dev benchmarks/requirements.txt
	.venv/bin/python $(INSTALL) --requirement benchmarks/requirements.txt
	@touch $@

.venv-benchmark/installed: pyproject.toml constraints.txt benchmarks/requirements.txt
	$(PYTHON) -m venv .venv-benchmark
	.venv-benchmark/bin/python $(INSTALL) --editable . --requirement benchmarks/requirements.txt
	@touch $@
