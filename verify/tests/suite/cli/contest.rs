//! Contest problems whose inputs have structure. `tests/programs/contest.cpp` says what each asks.

use super::programs::Folder;

/// Each with its inputs, and the smallest on which its fault shows.
const SMALL: [(&str, &str, &str); 15] = [
    ("points", "n:1..1e5; (x:0..1e9 y:0..1e9)[n] distinct", "2; 0 7; 1 0"),
    ("cycle", "n:1..1e5; p[n]:1..n distinct", "3; 1 3 2"),
    ("gap", "n:2..1e5; x[n]:1..1e9 distinct sorted", "3; 1 3 4"),
    ("diameter", "n:2..1e5; (u:1..n v:1..n w:1..1e9)[n-1] tree", "3; 1 2 1; 1 3 1"),
    (
        "bipartite",
        "n:1..1e5 m:0..1e5; (u:1..n v:1..n)[m] simple connected",
        "4 4; 1 2; 1 3; 2 4; 3 4",
    ),
    ("longest", "n:1..1e5 m:0..1e5; (u:1..n v:1..n)[m] directed acyclic", "3 2; 1 2; 3 1"),
    (
        "ranges",
        "n:1..1e5 q:1..1e5; a[n]:1..1e9; (l:1..n r:l..n)[q]",
        "3 1; 147483648 1000000000 1000000000; 1 3",
    ),
    ("bag", r#"q:1..1e5; ("+" x:1..1e9 | "-" x:1..1e9 | "size")[q]"#, "4; + 1; + 1; - 1; size"),
    ("tests", "t:1..1e4; (n:1..2e5; a[n]:1..1e9)[t] where sum(n) <= 2e5", "2; 1; 2; 1; 1"),
    ("residue", "n:2..1e6 where all(n % d > 0 for d in 2..floor(sqrt(n)))", "2"),
    ("bars", r#"s[2..500]:"a..z|" where count(s, "|") == 2"#, r"a\|\|"),
    ("rows", "n:1..1e3; (k:0..1e3 a[k]:1..9)[n]", "2; 0; 1 1"),
    ("sentence", r#"s[1..1000]:"a..z ""#, "a a"),
    ("parts", "n:1..1e5 total:1..1e9; a[n]:1..1e9 where sum(a) == total", "2 2; 1 1"),
    (
        "zeros",
        "n:1..1e5; a[n]:0..1e9",
        "31; 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0",
    ),
];

/// Faults that need large cases, with how the smallest failure opens, where shrinking must get there.
const LARGE: [(&str, &str, &str); 5] = [
    ("infinity", "n:1..2e5 k:1..n; a[n]:1..1e9", "101 1;"),
    ("height", "n:2..1e5; p[i in 2..n]:1..i-1", "257;"),
    ("table", "n:1..2e5; a[n]:1..1e9", ""),
    ("halves", "s[2..1e4]:a..z", ""),
    (
        "maze",
        r##"r:1..100 c:1..100; g[r][c]:".#ST" where count(g, "S") == 1 and count(g, "T") == 1"##,
        "",
    ),
];

fn options(name: &str, input: &str) -> String {
    format!("--input '{input}' --ref './contest {name}'")
}

#[test]
fn each_fault_is_shrunk_to_its_smallest_input() {
    let folder = Folder::new();
    for (name, input, smallest) in SMALL {
        let arguments = format!("{} --cases 3000 -- ./contest {name} wrong", options(name, input));
        folder.assert_caught(&arguments, "wrong-answer", smallest);
    }
}

#[test]
fn faults_that_need_large_cases_are_caught_early() {
    let folder = Folder::new();
    for (name, input, opening) in LARGE {
        let (kind, case) = folder
            .caught(&format!("{} --cases 400 -- ./contest {name} wrong", options(name, input)));
        assert!(
            kind == "wrong-answer" && case.starts_with(opening),
            "{name}: {kind} on {case:.200}"
        );
    }
}

/// The programs crash on an input that breaks a promise of their statement.
#[test]
fn right_programs_pass_up_to_the_largest_sizes() {
    let folder = Folder::new();
    for (name, input, _) in SMALL.into_iter().chain(LARGE) {
        let check = folder.check(&format!("--input '{input}' --cases 60 -- ./contest {name}"), 0);
        assert_eq!(check["ignores_answers"], true, "{name}");
    }
    let (name, input, _) = SMALL[3];
    let check =
        folder.check(&format!("{} --cases 12 -- ./contest {name}", options(name, input)), 0);
    assert_eq!(check["largest_judged"], "n = 100000");
}

#[test]
fn a_quadratic_program_runs_out_of_time() {
    let options = options("inversions", "n:1..1e6; p[n]:1..n distinct");
    let arguments = format!("{options} --cases 12 --timeout 2s -- ./contest inversions wrong");
    // It is not replayed, as the shrunk size is one that only just passed the limit at that moment.
    assert_eq!(Folder::new().check(&arguments, 1)["counterexample"]["kind"], "timeout");
}

#[test]
fn the_first_large_cases_have_the_shapes_that_setters_use() {
    let early = |input: &str| {
        let cases = Folder::new()
            .run(&format!("sample --input '{input}' --large --count 4 --json"))
            .json()["cases"]
            .take();
        cases
            .as_array()
            .unwrap()
            .iter()
            .map(|case| case.as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    let tests = early("t:1..99; (n:1..999; a[n]:1..1e9)[t] where sum(n) <= 999");
    assert!(
        tests
            .iter()
            .any(|case| case.starts_with("1\n999\n") && case.matches("1000000000").count() == 999)
    );
    let graphs = early("n:1..999 m:1..998; (u:1..n v:1..n)[m]");
    let has_step = |case: &str, v: u32| case.contains(&format!("\n{v} {}\n", v + 1));
    assert!(graphs.iter().any(|case| (1..999).all(|v| has_step(case, v))));
}

#[test]
fn a_condition_that_keeps_cases_small_is_named() {
    let shortfall = |condition| {
        let command = format!("--input 'n:1..1e5; a[n]:0..9 where {condition}' --cases 30 -- true");
        Folder::new().check(&command, 0)["shortfall"].as_str().map(String::from)
    };
    assert!(shortfall("len(a + a) < 900").unwrap().starts_with("the condition kept n to "));
    let pairs = shortfall("all(a[i] != a[j] for i in 0..n-1 for j in 0..i-1) or n < 30");
    assert!(pairs.unwrap().contains("`distinct(a)`"));
    assert_eq!(shortfall("a[0] != 7"), None);
    assert_eq!(shortfall("2*n <= 900"), None);
}

#[test]
fn where_the_reference_gives_out_the_subject_still_runs() {
    let folder = Folder::new()
        .script("brute", "read n; [ $n -gt 500 ] && sleep 99; echo 1")
        .script("right", "echo 1")
        .script("deep", "read n; [ $n -gt 900 ] && exit 7; echo 1");
    let options = "--input 'n:1..1000; a[n]:0..0' --ref 'sh brute' --timeout 300ms";
    let check = folder.check(&format!("{options} --cases 12 -- sh right"), 0);
    assert_eq!(check["largest_run"], "n = 1000");
    assert!(
        check["only_run"] == check["unjudged"] && check["only_run"].as_u64() > Some(0),
        "{check}"
    );
    let (kind, case) = folder.caught(&format!("{options} --cases 12 -- sh deep"));
    assert!(kind == "crash" && case.starts_with("901;"), "{kind} on {case:.20}");

    let ran = folder.run("check --input 'n:1..9' -- sh right");
    assert!(ran.status == 0 && ran.out.contains("that is all"), "{ran:?}");
}

#[test]
fn a_condition_that_is_almost_never_met_is_no_pass() {
    let folder = Folder::new();
    let stopped = folder.stopped(
        "--input 'a:1..1e9 b:1..1e9 where a*a + 1 == 2*b*b + 0 % 7' --ref cat --cases 50 -- cat",
    );
    assert!(stopped.contains("almost never met"), "{stopped}");
    let stopped = folder
        .stopped("--input 'n:1..9; a[n]:0..9 where n < 7 or a[n] > 0' --ref cat --cases 50 -- cat");
    assert!(stopped.contains("cannot be worked out"), "{stopped}");
}

#[test]
fn a_generator_gets_sizes_and_a_validator_lets_its_inputs_shrink() {
    let folder = Folder::new()
        .script("gen.py", "import random, sys\nrandom.seed(sys.argv[1])\nn = int(sys.argv[2])\np = random.sample(range(1, n + 1), n)\nprint(n)\nprint(*p)\n")
        .script("valid.py", "n = int(input())\nassert n > 0 and sorted(map(int, input().split())) == list(range(1, n + 1))\nexit(42)\n");
    let programs = "--ref './contest cycle' -- ./contest cycle wrong";
    let input = |options: &str| {
        folder.check(&format!("{options} {programs}"), 1)["counterexample"]["input"].take()
    };
    assert_eq!(input("--gen './python gen.py {seed} {size}'"), "3\n1 3 2\n");
    assert_eq!(
        input("--gen './python gen.py' --size 9..9 --validator './python valid.py'"),
        "3\n1 3 2\n"
    );

    let ran = folder.run(&format!(
        "check --input 'n:1..9; p[n]:1..n' --validator './python valid.py' {programs}"
    ));
    assert!(ran.status == 2 && ran.err.contains("which the declaration allows"), "{ran:?}");
    let ran =
        folder.run(&format!("check --gen './python gen.py' --size 9 --validator true {programs}"));
    assert!(ran.status == 3 && ran.err.contains("accepts even nonsense"), "{ran:?}");
}

#[test]
fn samples_and_exported_tests_are_inputs_of_the_problem() {
    let (name, input, _) = SMALL[4];
    let folder =
        Folder::new().script("own.toml", &format!("input = '{input}'\nref = './contest {name}'\n"));
    for (options, opening) in [("", ""), ("--large --count 1", "100000 100000\n")] {
        let cases = folder.run(&format!("sample own.toml --json {options}")).json()["cases"].take();
        assert_eq!(cases.as_array().unwrap().len(), if options.is_empty() { 5 } else { 1 });
        for case in cases.as_array().unwrap().iter().map(|case| case.as_str().unwrap()) {
            assert!(case.starts_with(opening));
            std::fs::write(folder.path().join("case"), case).unwrap();
            folder.check(&format!("own.toml --stdin case -- ./contest {name}"), 0);
        }
    }
    assert_eq!(folder.run("export own.toml tests").status, 0);
    let each = |subject| {
        format!(
            "for f in tests/data/*/*.in; do ./contest {subject} < $f | cmp -s - ${{f%.in}}.ans || exit 1; done"
        )
    };
    assert_eq!(
        [name.into(), format!("{name} wrong")].map(|subject| folder.shell(&each(subject)).status),
        [0, 1]
    );
    assert_eq!(folder.shell("grep -qx '100000 100000' tests/data/secret/*-large.in").status, 0);
}

#[test]
fn a_map_is_no_comment() {
    let folder = Folder::new()
        .script("own.toml", "input = 's[1..5]:\"#.\"'\noracle = 'count(s, \"#\")'\n")
        .script("map", "..#\n");
    assert_eq!(folder.run("replay own.toml map --save -- echo 0").status, 1);
    assert_eq!(folder.check("own.toml --cases 1 -- echo 0", 1)["saved"]["replayed"], 1);
}

#[test]
fn a_program_is_not_sent_what_it_could_not_read() {
    for options in ["--input 's[0..3]:a..z' -- true", "--input 's[2]:char' --ref cat --candidate 1"]
    {
        let ran = Folder::new().run(&format!("check {options}"));
        assert_eq!(ran.status, 2);
        let errors = ran.err;
        assert!(errors.contains("only a function or a formula"), "{errors}");
    }
}
