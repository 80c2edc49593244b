//! A check is of what the compiler would make now, whatever was built before.

use super::PROGRAM;
use super::programs::Folder;

const ECHO: &str = "--input n:1..3 --oracle n --exhaustive --no-sanitize";

const USES_OFF: &str = "#include <stdio.h>\n#include <off.h>\n\
    int main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n + OFF); }";

/// Each is the command line, what makes `OFF` 0, and then what makes it 1.
const EDITS: [[&str; 3]; 11] = [
    ["CHECK --cflags '-Ilib' -- sol.c", "off 0 lib", "off 1 lib"],
    ["CHECK --cflags '-isystem lib' -- sol.c", "off 0 lib", "off 1 lib"],
    ["C_INCLUDE_PATH=lib CHECK -- sol.c", "off 0 lib", "off 1 lib"],
    ["CPATH=$at CHECK -- sol.c", "off 0 lib; off 1 new; at=lib", "at=new"],
    ["CHECK --cflags '-Inew -Ilib' -- sol.c", "off 0 lib", "off 1 new"],
    [
        "CHECK --cflags '-Ilib @flags' -- sol.c",
        "off V lib; echo -DV=0 > flags",
        "echo -DV=1 > flags",
    ],
    ["CC=\"cc -DV=$v\" CHECK --cflags -Ilib -- sol.c", "off V lib; v=0", "v=1"],
    [
        "CHECK --cflags '-Ilib -L. -lv' -- sol.c",
        "off 'v()' lib; echo 'int v(void);' >> lib/off.h; v() { echo \"int v(void) { return $1; }\" > v.c; cc -c v.c; ar r libv.a v.o; }; v 0",
        "v 1",
    ],
    [
        "CHECK -- sol.rs",
        "echo 'pub const OFF: u8 = 0;' > off.rs",
        "echo 'pub const OFF: u8 = 1;' > off.rs",
    ],
    [
        "CHECK -- Main.java",
        "echo 'class Off { static int OFF = 0; }' > Off.java",
        "echo 'class Off { static int OFF = 1; }' > Off.java",
    ],
    [
        "PYTHONPATH=lib CHECK -- sol.py",
        "mkdir lib/own; echo 'OFF = 0' > lib/own/off.py",
        "echo 'OFF = 1 ' > lib/own/off.py",
    ],
];

fn with_sources() -> Folder {
    Folder::new()
        .script("sol.c", USES_OFF)
        .script(
            "sol.rs",
            "mod off;\nfn main() { let mut n = String::new(); std::io::stdin().read_line(&mut n);\n\
            println!(\"{}\", n.trim().parse::<u8>().unwrap() + off::OFF); }",
        )
        .script(
            "Main.java",
            "class Main { public static void main(String[] words) {\n\
            System.out.println(new java.util.Scanner(System.in).nextInt() + Off.OFF); } }",
        )
        .script("sol.py", "from own.off import OFF\nprint(int(input()) + OFF)")
}

#[test]
fn an_edit_to_anything_that_a_build_reads_changes_the_verdict_and_the_shards() {
    for [line, right, wrong] in EDITS {
        let shard = |index| {
            line.replace("CHECK", &format!("{PROGRAM} check {ECHO} --json --shard {index}/2"))
                + &format!(" > {index}.json; echo $?")
        };
        let ran = with_sources().shell(&format!(
            "mkdir lib new; off() {{ echo \"#define OFF $1\" > $2/off.h; }}
             {right}; {}; {}; {PROGRAM} merge 1.json 2.json > /dev/null; echo $?
             {wrong}; {}; {PROGRAM} merge 1.json 2.json",
            shard(1),
            shard(2),
            shard(2)
        ));
        assert!(
            ran.out == "0\n0\n0\n1\n" && ran.err.contains("differ in their build"),
            "{line}: {ran:?}"
        );
    }
}

#[test]
fn a_damaged_cache_is_built_again_and_the_users_folder_stays_clean() {
    let folder =
        Folder::new().script("sol.c", &USES_OFF.replace("#include <off.h>", "#define OFF 0"));
    let check =
        format!("XDG_CACHE_HOME=$PWD/cache {PROGRAM} check {ECHO} -- sol.c > /dev/null; echo $?");
    let damage = "find cache -type f ! -name checksum | xargs truncate -s 999";
    let ran = folder.shell(&format!("{check}; {damage}; {check}; rm -r cache; find . -type f"));
    assert_eq!(ran.out, "0\n0\n./sol.c\n", "{ran:?}");
}

#[test]
fn an_edit_under_a_precompiled_header_is_seen_with_its_line() {
    let text = "// Echo.\n#include<bits/stdc++.h>\nint main() { int n; std::cin >> n; std::set<int> all{n};\nstd::cout << *all.find(n); }";
    let check = "--input n:1..3 --oracle n -- sol.cpp";
    Folder::new().script("sol.cpp", text).check(check, 0);
    let edited =
        Folder::new().script("sol.cpp", &text.replace("find(n)", "find(1)")).check(check, 1);
    let got = edited["counterexample"]["got"].as_str().unwrap();
    assert!(got.contains("past-the-end iterator, at sol.cpp:4"), "{got}");
}

#[test]
fn a_source_in_a_later_or_an_earlier_standard_is_built() {
    for first in ["auto one = 1uz; auto copy(int n) { return auto(n); }", "int concept, requires;"]
    {
        let text = format!("#include <cstdio>\n{first}\nint main() {{ putchar(getchar()); }}");
        Folder::new().script("sol.cpp", &text).check(&format!("{ECHO} -- sol.cpp"), 0);
    }
}

#[test]
fn java_runs_the_class_that_java_would() {
    let main = |answer| {
        format!("{{ public static void main(String[] words) {{ System.out.println({answer}); }} }}")
    };
    let (right, wrong) = (main("new int[180 << 18].length > 0 ? 1 : 0"), main("0"));
    let check = "check --input n:1..1 --oracle n --case 1 --memory 256MiB";
    for (name, text, status, said) in [
        ("Sol.java", format!("class Sol {right}\nclass Brute {wrong}"), 0, "PASS"),
        (
            "a.java",
            format!(
                "/*\npublic class Old {{}}\n*/ class A {wrong}\n@Deprecated public\nclass Sol {right}"
            ),
            0,
            "PASS",
        ),
        ("x.java", format!("class Sol {right}\nclass Brute {wrong}"), 2, "Brute and Sol"),
        (
            "Main.java",
            format!("class Main {}", main("new int[300 << 18].length")),
            1,
            "memory limit",
        ),
    ] {
        let ran = Folder::new().script(name, &text).run(&format!("{check} -- {name}"));
        assert!(ran.status == status && (ran.out.clone() + &ran.err).contains(said), "{ran:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_ends_the_compiler() {
    let folder = with_sources().script("slow", "touch started; sleep 500");
    let mut command = folder.command(&format!("check {ECHO} -- sol.c"));
    let child = command.env("CC", "sh slow").stderr(std::process::Stdio::null()).spawn().unwrap();
    assert_eq!(folder.interrupt_once_started(child, &["INT"]).status.code(), Some(3));
    assert_eq!(folder.processes(), 0);
}

#[test]
fn a_source_that_reads_the_time_of_its_build_is_built() {
    let text = "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", n + !__TIME__[0]); }";
    let folder = Folder::new()
        .script("sol.c", text)
        .script("slow-cc", "#!/bin/sh\ncase $* in *' -c '*) sleep 1; esac\nexec cc \"$@\"");
    folder.mark_executable("slow-cc");
    let mut command = folder.command("check --input n:1..3 --oracle n --no-sanitize -- sol.c");
    assert!(command.env("CC", "./slow-cc").output().unwrap().status.success());
}
