//! What the README and the docs show is what the program does.
//!
//! A block whose first line is a comment with a file's name is that file. In a `console` block, each
//! command must print what follows it, where `…` stands for anything. Those of an `sh` block must reach a verdict.

use std::path::{Path, PathBuf};

use counterplay::Harness;
use itertools::Itertools;

use super::programs::Folder;
use super::{PROGRAM, Ran, run};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// What the pages leave to the reader. The programs are right where a page states the problem, and otherwise print 1.
const STAND_INS: [(&str, &str); 15] = [
    (
        "birthday",
        "#!/bin/sh\nawk '{ p = 1; for (k = 0; k < $2; k++) p *= 1 - k / $1; printf \"%.4f\\n\", 1 - p }'",
    ),
    ("counters", "#!/bin/sh\nawk '{ print $1 % 7 == 0 || $1 % 7 == 2 ? \"Second\" : \"First\" }'"),
    (
        "streak",
        "#!/bin/sh\nawk '{ e = 0; for (k = 0; k < $2; k++) e = (e + 1) * $1; printf \"%.17g\\n\", e }'",
    ),
    ("a.out", "#!/bin/sh\necho 1"),
    ("sol", "#!/bin/sh\necho 1"),
    ("brute", "#!/bin/sh\necho 1"),
    ("validate", "#!/bin/sh\ngrep -qx '[0-9][0-9]*'"),
    ("sol.cpp", "#include <cstdio>\nint main() { puts(\"1\"); }"),
    ("sol.py", "print(1)"),
    ("brute.py", "print(1)"),
    ("gen.py", "import sys\nprint(sys.argv[1])"),
    ("data/1.in", "1\n1\n"),
    ("data/1.ans", "1\n"),
    ("council.csv", "Ann,5\nBob,4\nCy,3\n"),
    ("game.nfg", "NFG 1 R \"\" { \"a\" \"b\" } { 2 2 }\n2 1 0 0 0 0 1 2\n"),
];
const FPCORE: &str =
    "(FPCore (x) :name \"NMSE example 3.1\" :pre (>= x 0) (- (sqrt (+ x 1)) (sqrt x)))";

fn pages() -> Vec<(PathBuf, String)> {
    let docs =
        std::fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = docs
        .filter(|path| path.extension().unwrap() == "md")
        .chain([Path::new(ROOT).join("README.md")]);
    paths.sorted().map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

/// Each with its language.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

fn with_files(folder: Folder, page: &str) -> Folder {
    blocks(page).fold(folder, |folder, (_, text)| {
        match text.lines().next().unwrap().split(' ').collect_vec()[..] {
            ["#" | "//", name] if name.contains('.') => folder.script(name, text),
            _ => folder,
        }
    })
}

/// A search gets a number of cases in place of its time, which a slow machine could use up too soon.
fn execute(folder: &Folder, command: &str, cases: u32) -> Ran {
    let is_search =
        ["--exhaustive", "--time", "--case "].iter().all(|option| !command.contains(option));
    let budget =
        |name| (format!("counterplay {name} "), format!("counterplay {name} --cases {cases} "));
    let command = ["check", "accuracy"]
        .map(budget)
        .iter()
        .filter(|_| is_search)
        .fold(command.to_owned(), |command, (old, new)| command.replace(old, new));
    let command = command.replace("counterplay audit ", "counterplay audit --cases 900 ");
    folder.shell(&command.replace("counterplay ", &format!("'{PROGRAM}' ")))
}

fn fits(shown: &str, real: &str) -> bool {
    let shown = shown.replace("\n…\n", "\n…");
    let mut parts = shown.split('…');
    let rest = real.strip_prefix(parts.next().unwrap());
    let rest = parts.fold(rest, |rest, part| Some(rest?.split_once(part)?.1));
    rest.is_some_and(|rest| rest.is_empty() || shown.ends_with('…'))
}

#[test]
fn each_run_prints_what_is_shown() {
    let mut count = 0;
    for (path, page) in pages() {
        let folder = with_files(Folder::new(), &page);
        folder.shell(&format!("cp -r '{ROOT}/verify/packages/subarray' ."));
        for (_, text) in blocks(&page).filter(|(language, _)| *language == "console") {
            for run in text.replace("\\\n", "").split("$ ").skip(1) {
                let (command, shown) = run.split_once('\n').unwrap();
                let ran = execute(
                    &folder,
                    command,
                    if command.contains("--candidate") { 2000 } else { 24 },
                );
                assert!(fits(shown, &ran.out), "{path:?}: {command}\n{}{}", ran.out, ran.err);
                assert_eq!(ran.status, i32::from(shown.starts_with("FAIL")), "{command}");
                count += 1;
            }
        }
    }
    assert!(count >= 8 && !fits("a\n…\nb\n", "a\nb\nc\n"));
}

#[test]
fn each_command_reaches_a_verdict() {
    let mut count = 0;
    for (path, page) in pages() {
        let mut folder = Folder::new().script("suite.fpcore", FPCORE);
        for name in ["data", "fuzz/artifacts/post_nan"] {
            std::fs::create_dir_all(folder.path().join(name)).unwrap();
        }
        for (name, text) in STAND_INS.into_iter().chain([(
            "fuzz/artifacts/post_nan/crash-0123456789abcdef0123456789abcdef01234567",
            "any bytes",
        )]) {
            folder = folder.script(name, text);
            folder.mark_executable(name);
        }
        let folder = with_files(folder, &page);
        // Those with GNU parallel need other machines or hours.
        for (_, text) in
            blocks(&page).filter(|(language, text)| *language == "sh" && !text.contains("parallel"))
        {
            let text = text
                .replace("\\\n", "")
                .replace("\n  ", "\r")
                .replace("x:f32 ", "'x:f32(1..1.001)' ");
            for command in text
                .lines()
                .filter(|line| line.contains("counterplay ") && !line.contains(" play "))
            {
                let ran = execute(&folder, &command.replace('\r', "\n"), 40);
                let worst = i32::from(!path.ends_with("equations.md"));
                assert!(
                    (0..=worst).contains(&ran.status) && !ran.out.is_empty(),
                    "{path:?}: {command}: {ran:?}"
                );
                count += 1;
            }
        }
    }
    assert!(count > 25, "{count}");
}

#[test]
fn the_readme_has_the_librarys_report() {
    fn isqrt(n: u64) -> u64 {
        (n as f64).sqrt() as u64
    }
    let harness = Harness::of("n:0..2^64-1", isqrt).equals(u64::isqrt);
    let report = harness.without_saved_cases().test(100_000).unwrap_err().to_string();
    let shown =
        blocks(include_str!("../../../../README.md")).find(|(language, _)| *language == "text");
    assert!(report.contains(shown.unwrap().1), "{report}");
}

#[test]
fn each_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        heading
            .to_lowercase()
            .replace(' ', "-")
            .replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    for (path, page) in pages() {
        let links = page.split("```").step_by(2).flat_map(|text| text.split("](").skip(1));
        for link in
            links.map(|rest| rest.split_once(')').unwrap().0).filter(|link| !link.contains(':'))
        {
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_heading = |text: String| {
                text.lines().any(|line| {
                    line.starts_with('#') && anchor(line.trim_start_matches(['#', ' '])) == wanted
                })
            };
            assert!(
                target.exists()
                    && (wanted.is_empty()
                        || std::fs::read_to_string(&target).is_ok_and(has_heading)),
                "{path:?}: {link}"
            );
        }
    }
}

#[test]
fn every_command_has_an_example_and_completions() {
    let (help, completions) = (run("--help").out, run("completions bash").out);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = listed
        .map_while(|line| line.split_whitespace().next())
        .filter(|name| *name != "help")
        .collect();
    assert!(commands.len() > 10);
    for command in commands {
        let own = run(&format!("{command} --help")).out;
        assert!(own.split_once("Example").unwrap().1.contains(&format!("counterplay {command}")));
        assert!(completions.contains(command));
    }
    assert_eq!(run("--version").out, concat!("counterplay ", env!("CARGO_PKG_VERSION"), "\n"));
}
