//! Every command takes a problem from options as it does from a file.

use super::programs::Folder;

const OPTIONS: &str = "--input 'n:1..99 k:1..n' --oracle 'n/k' --digits 2 --framing count";
const FILE: &str = "input = 'n:1..99 k:1..n'\noracle = 'n/k'\ndigits = 2\nframing = 'count'";

#[test]
fn solve_replay_and_export_give_the_same_from_either() {
    let folder = Folder::new()
        .script("p.toml", FILE)
        .script("input", "2\n7 3\n9 9\n")
        .script("cases", "4 2\n70 30");
    for (problem, dir) in [(OPTIONS, "by-options"), ("p.toml", "by-file")] {
        assert_eq!(folder.run(&format!("solve {problem} input")).out, "2.33\n1.00\n");
        assert_eq!(folder.run(&format!("solve {problem} --exact input")).out, "7/3\n1\n");
        let ran = folder.run(&format!("replay --json {problem} cases --candidate 'n // k'"));
        assert_eq!(
            (ran.status, &ran.json()["checks"][0]["counterexample"]["case"]),
            (1, &"3 2".into())
        );
        assert_eq!(folder.run(&format!("export {problem} {dir}")).status, 0);
    }
    assert_eq!(
        folder
            .shell(
                "test -s by-file/data/sample/00-sample.ans && diff -r by-options/data by-file/data"
            )
            .status,
        0
    );
}

#[test]
fn the_budget_reaches_solve() {
    let solve = |budget| {
        super::feed(
            &format!("solve --input n:1..1e4 --oracle 'sum(k for k in 1..n)' --budget {budget}"),
            "1000",
        )
    };
    assert_eq!((solve(100).status, solve(1_000_000).out), (3, "500500\n".into()));
}

#[test]
fn replay_sends_the_cases_of_one_line_together_and_counts_those_it_cannot_send() {
    let adds_a_leading_5 = "awk '$1 > 0 { print (NR == 1 && $1 == 5 ? last = $1 : $1 + last) }'";
    let folder = Folder::new().script("cases", "1\n5 | 2\n0 | 3");
    let ran = folder.run(&format!(
        "replay --json --input n:0..9 --framing end:0 --oracle n cases -- {adds_a_leading_5}"
    ));
    assert!(ran.status == 1 && ran.out.contains("1 case left out"), "{ran:?}");
}

#[test]
fn an_option_that_could_have_no_effect_is_refused() {
    for (arguments, cause) in [
        ("solve hdu1204 --oracle 1", "for a problem of your own"),
        ("solve hdu1204 --input n:1..2", "takes no --input"),
        ("solve --input n:1..2", "--oracle or --ref"),
        ("solve", "--input"),
        ("check --input n:1..2 --validator-flags x -- cat", "--output-validator"),
        ("check --input n:1..2 --shard 1/2 -- cat", "--exhaustive"),
    ] {
        let ran = super::run(arguments);
        assert!(ran.status == 2 && ran.err.contains(cause), "{arguments}: {ran:?}");
    }
}
