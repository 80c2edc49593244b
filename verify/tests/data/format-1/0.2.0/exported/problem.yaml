# chance.toml: a problem file
validator_flags: case_sensitive
