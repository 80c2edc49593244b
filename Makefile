.PHONY: verify test fuzz ratios search proofs mutants lint python build prerequisites prerequisites-c++ prerequisites-tests

COUNTERPLAY = $(or $(CARGO_TARGET_DIR),target)/release/counterplay
FUZZ_SECONDS ?= 60
FUZZ_TARGET ?=
SHARD ?= 0/1
MAX_LIBRARY_CRATES = 35
PYTHON_TOOLS = $(abspath target/python)

# Tests every recorded claim, and prints the table.
verify: build
	@$(COUNTERPLAY) verify

test: prerequisites-tests
	cargo test --locked

# Runs each fuzz target, or only FUZZ_TARGET, for FUZZ_SECONDS.
fuzz: prerequisites-c++ build
	@cargo fuzz --version >/dev/null 2>&1 || cargo install --locked cargo-fuzz
	@cargo run --locked --release -p counterplay-campaign -- \
		--counterplay $(COUNTERPLAY) --seconds $(FUZZ_SECONDS) $(FUZZ_TARGET)

# Measures each speed target against its yardstick, side by side, and fails if one is missed.
ratios: build python
	@sh .ci/prerequisites.sh lrsnash gappa
	@$(PYTHON_TOOLS)/bin/pip install --quiet --disable-pip-version-check mpmath==1.4.1 stormpy==2.0.0 problemtools==1.20260907
	@PATH="$(PYTHON_TOOLS)/bin:$$PATH" cargo run --locked --release -p counterplay-benches --bin ratios --  \
		--counterplay $(COUNTERPLAY) $(if $(FPCORES),--fpcores '$(FPCORES)') '$(ONLY)'

# Times the search on planted faults, with and without each strategy.
search: prerequisites
	@cargo run --locked --release -p counterplay-benches --bin search -- '$(ONLY)'

# Has Gappa and z3 prove the error bounds for gambler's ruin, and the rules for Euclid's game.
proofs:
	@sh .ci/prerequisites.sh cc gappa z3
	@cargo run --locked --quiet -p counterplay-proofs

# Changes the code in one place at a time, and lists the changes that no test notices.
mutants: prerequisites-tests
	@cargo mutants --version >/dev/null 2>&1 || cargo install --locked cargo-mutants
	cargo mutants -p counterplay-core -p counterplay --sharding round-robin --shard $(SHARD)

lint: prerequisites-c++ python
	cargo fmt --all --check
	$(PYTHON_TOOLS)/bin/ruff check .
	$(PYTHON_TOOLS)/bin/ruff format --check .
	$(PYTHON_TOOLS)/bin/mypy --cache-dir target/mypy --strict --ignore-missing-imports \
		benches/ratios verify/src
	RUSTDOCFLAGS="-D warnings" cargo doc --locked --no-deps -p counterplay -p counterplay-core
	cargo clippy --locked --workspace --all-targets -- -D warnings
	cargo clippy --locked -p counterplay -- -D warnings
	cargo clippy --locked -p counterplay --no-default-features -- -D warnings
	test $$(cargo tree --locked -p counterplay --no-default-features -e normal,build --prefix none \
		| cut -d ' ' -f 1,2 | sort -u | wc -l) -le $(MAX_LIBRARY_CRATES)
	cargo clippy --locked -p counterplay-core --no-default-features --all-targets -- -D warnings

build: prerequisites
	@cargo build --locked --release -p counterplay

prerequisites:
	@sh .ci/prerequisites.sh cc m4

# libFuzzer is written in C++.
prerequisites-c++:
	@sh .ci/prerequisites.sh cc c++ m4

# The tests check programs in each language that `check` can build.
prerequisites-tests:
	@sh .ci/prerequisites.sh cc c++ m4 python3 javac

# The linters and the peers of `make ratios`.
python: prerequisites-tests
	@test -x $(PYTHON_TOOLS)/bin/pip || python3 -m venv $(PYTHON_TOOLS)
	@$(PYTHON_TOOLS)/bin/pip install --quiet --disable-pip-version-check \
		ruff==0.17.8 mypy==2.5.0 python-flint==0.9.0 gmpy2==2.3.2 powerindex==0.3.5
