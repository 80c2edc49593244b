//! The stored tests of a problem package, against Kattis's own tool.

use anyhow::Result;

use crate::table::Bench;

const TESTS: u64 = 40;

pub fn measure(bench: &Bench) -> Result<()> {
    let name = "`audit` of a package's stored tests";
    if !bench.wants(name) {
        return Ok(());
    }
    // The example package, without the one submission that its tests let through.
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/../verify/packages/subarray");
    bench.shell(&format!(
        "cp -r '{example}' . && rm subarray/submissions/wrong_answer/no_negatives.cpp"
    ))?;
    for test in 1..=TESTS {
        let numbers: Vec<_> = (0..test * test * 60).map(|nth| (nth * nth + test) % 1000).collect();
        let line = numbers.iter().map(u64::to_string).collect::<Vec<_>>().join(" ");
        let path = bench.file(&format!("subarray/data/secret/long-{test:02}"));
        std::fs::write(path.with_extension("in"), format!("{}\n{line}\n", numbers.len()))?;
        std::fs::write(path.with_extension("ans"), format!("{}\n", numbers.iter().sum::<u64>()))?;
    }
    let seconds = |line| Ok(bench.shell(line)?.0);
    bench.compare(
        3.0,
        (name, &|| {
            seconds(
                r#"XDG_CACHE_HOME=$(mktemp -d -p "$PWD") "$COUNTERPLAY" audit subarray --time 0s"#,
            )
        }),
        ("`verifyproblem`", &|| seconds("verifyproblem subarray -p data submissions")),
    )
}
