.PHONY: verify test lint build prerequisites

COUNTERPLAY = $(or $(CARGO_TARGET_DIR),target)/release/counterplay

# Tests every recorded claim, and prints the table.
verify: build
	@$(COUNTERPLAY) verify

test: prerequisites
	cargo test --locked --workspace

lint: prerequisites
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	cargo clippy --locked -p counterplay-core --no-default-features --all-targets -- -D warnings

build: prerequisites
	@cargo build --locked --release -p counterplay

prerequisites:
	@sh scripts/prerequisites.sh cc m4
