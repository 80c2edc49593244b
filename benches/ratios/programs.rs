//! Checking a C++ program, against that program alone and against a shell loop.

use anyhow::Result;
use counterplay::internals::engine::generate::random::Random;
use counterplay::internals::games;

use crate::table::Bench;

const FILE_CASES: u64 = 2_000_000;
const LOOP_CASES: u32 = 150;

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
        let domain = games::find(problem)?.domain(None)?;
        let random = Random::new(&domain, 1);
        let lines =
            (0..FILE_CASES).filter_map(|number| Some(domain.write(&random.case(number)?) + "\n"));
        std::fs::write(bench.file("cases"), lines.collect::<String>())?;
        bench.compare(
            0.7,
            (&format!("`check {problem}` of a C++ program"), &|| {
                bench.check(&format!("{problem} --time 5s -- {program}"))
            }),
            ("the program alone, on one core", &|| {
                Ok(bench.shell(&format!("{program} < cases > /dev/null"))?.0 / FILE_CASES as f64)
            }),
        )?;
    }

    let shell_loop = |generator: &str| {
        let body = "./euclid right < in > ans; ./euclid right < in > out; cmp ans out || exit";
        let line =
            format!("for ((i = 0; i < {LOOP_CASES}; i++)); do {generator} $i > in; {body}; done");
        Ok(bench.shell(&line)?.0 / f64::from(LOOP_CASES))
    };
    let in_c = ("a shell loop, generator in C", "./pair");
    let in_python = (
        "a shell loop, generator in Python",
        "python3 -c 'import random; print(*random.sample(range(1, 2**31), 2))'",
    );
    let own = "--input 'a:1..2^31-1 b:1..2^31-1' --ref './euclid right'";
    for (name, target, arguments, (other, generator)) in [
        ("`check poj2348`, in batches", 1000.0, "poj2348", in_c),
        ("`check --ref`, in batches", 1000.0, &format!("{own} --framing 'end:0 0'"), in_c),
        ("`check poj2348`, `single` framing", 5.0, "poj2348 --framing single", in_c),
        ("`check --ref`, `single` framing", 3.5, own, in_c),
        ("`check --ref`, `single` framing", 5.0, own, in_python),
    ] {
        let check = || bench.check(&format!("{arguments} --time 3s -- ./euclid right"));
        bench.compare(target, (name, &check), (other, &|| shell_loop(generator)))?;
    }

    // The first check of a source builds it, which is not timed.
    let programs = concat!(env!("CARGO_MANIFEST_DIR"), "/../verify/tests/programs");
    let single = |command: &str| {
        let options = format!("--input 'a:1..2^31-1 b:1..2^31-1' --no-sanitize --ref '{command}'");
        bench.check(&format!("{options} --cases 1 -- {command}"))?;
        bench.check(&format!("{options} --time 3s -- {command}"))
    };
    bench.compare(
        12.0,
        ("`check --ref`, `single` framing, C++ sources", &|| {
            single(&format!("\"{programs}/euclid.cpp\" right"))
        }),
        (in_c.0, &|| shell_loop(in_c.1)),
    )?;
    std::fs::write(bench.file("sum.py"), "print(sum(map(int, input().split())))")?;
    let python = bench.shell("python3 -c 'import sys; print(sys.executable)'")?.1;
    bench.compare(
        7.0,
        ("`check --ref`, `single` framing, Python sources", &|| single("sum.py")),
        ("the same as commands", &|| single(&format!("\"{}\" sum.py", python.trim()))),
    )?;
    Ok(())
}
