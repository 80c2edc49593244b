.PHONY: verify test fuzz ratios lint build prerequisites prerequisites-c++ prerequisites-tests

COUNTERPLAY = $(or $(CARGO_TARGET_DIR),target)/release/counterplay
FUZZ_SECONDS ?= 60
FUZZ_TARGET ?=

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

# Measures each speed target against its yardstick, side by side.
ratios: prerequisites-tests build
	@cargo run --locked --release -p counterplay-benches -- --counterplay $(COUNTERPLAY) $(ONLY)

lint: prerequisites-c++
	cargo fmt --all --check
	ruff check .
	ruff format --check .
	cargo clippy --locked --workspace --all-targets -- -D warnings
	cargo clippy --locked -p counterplay-core --no-default-features --all-targets -- -D warnings

build: prerequisites
	@cargo build --locked --release -p counterplay

prerequisites:
	@sh scripts/prerequisites.sh cc m4

# libFuzzer is written in C++.
prerequisites-c++:
	@sh scripts/prerequisites.sh cc c++ m4

# The tests check programs in C++ and Python.
prerequisites-tests:
	@sh scripts/prerequisites.sh cc c++ m4 python3
