//! Checking a C++ program, against that program alone and against a shell loop.

use anyhow::Result;
use counterplay::generate::random::Random;
use counterplay::problems;

use crate::table::Bench;

const FILE_CASES: u64 = 2_000_000;
const LOOP_CASES: u32 = 500;

pub fn measure(bench: &Bench) -> Result<()> {
    for source in [
        "verify/tests/programs/ruin.cpp",
        "verify/tests/programs/euclid.cpp",
        "benches/ratios/pair.c",
    ] {
        bench.compile(source)?;
    }
    for (problem, program) in [("hdu1204", "./ruin right"), ("poj2348", "./euclid right")] {
        // The file has the random cases of a check, which are most of what a check sends.
        let domain = problems::find(problem)?.domain(None)?;
        let random = Random::new(&domain, 1);
        let lines =
            (0..FILE_CASES).filter_map(|number| Some(domain.write(&random.case(number)?) + "\n"));
        std::fs::write(bench.file("cases"), lines.collect::<String>())?;
        bench.compare(
            0.7,
            (&format!("`check {problem}` of a C++ program"), &|| {
                bench.check(&format!("{problem} -- {program}"))
            }),
            ("the program alone, on one core", &|| {
                Ok(bench.shell(&format!("{program} < cases > /dev/null"))?.0 / FILE_CASES as f64)
            }),
        )?;
    }

    // This is the usual loop at its best: every part of it is compiled.
    let shell_loop = || {
        let body = "./pair $i > in; ./euclid right < in > ans; ./euclid right < in > out; cmp ans out || exit";
        Ok(bench.shell(&format!("for ((i = 0; i < {LOOP_CASES}; i++)); do {body}; done"))?.0
            / f64::from(LOOP_CASES))
    };
    let own = "--input 'a:1..2^31-1 b:1..2^31-1' --ref './euclid right'";
    for (name, target, arguments) in [
        ("`check poj2348` of a C++ program", 1000.0, "poj2348".to_owned()),
        ("`check --ref`, batched", 1000.0, format!("{own} --framing 'end:0 0'")),
        ("`check --ref`, `single` framing", 5.0, own.to_owned()),
        ("`check poj2348`, `single` framing", 5.0, "poj2348 --framing single".to_owned()),
    ] {
        let check = || bench.check(&format!("{arguments} --time 5s -- ./euclid right"));
        bench.compare(target, (name, &check), ("a shell loop", &shell_loop))?;
    }
    Ok(())
}
