//! Source files as programs: builds, sanitizers and the fork server.

use super::programs::Folder;

const SUM: &str = "--input 'a:1..1e9 b:1..1e9' --oracle a+b";

const RIGHT: &str = "#include <stdio.h>\nint main(void) { long a, b; if (scanf(\"%ld %ld\", &a, &b)) printf(\"%ld\\n\", a + b); }";

#[test]
fn any_helper_may_be_a_source_file() {
    let folder = Folder::new()
        .script("sum.c", RIGHT)
        .script("gen.c", "#include <stdio.h>\nint main(int n, char **words) { printf(\"%s 7\\n\", words[n - 1]); }")
        .script("check.py", "import sys\nsys.exit(int(open(sys.argv[2]).read().split() != open(sys.argv[3]).read().split()))")
        .script("wrong.py", "a, b = map(int, input().split())\nprint(a + b + (a == 9))");
    folder.assert_caught(
        "--gen gen.c --ref sum.c --checker check.py -- wrong.py",
        "wrong-answer",
        "9",
    );
}

#[test]
fn a_compile_error_and_a_missing_compiler_are_bad_input() {
    let folder =
        Folder::new().script("bad.c", "int main() { return oops; }").script("bad.py", "print(oops");
    for name in ["bad.c", "bad.py"] {
        let ran = folder.run(&format!("check {SUM} -- {name}"));
        assert!(
            ran.status == 2 && ran.err.contains("does not compile") && ran.err.contains("oops"),
            "{ran:?}"
        );
    }
    let ran = super::run_command(
        assert_cmd::Command::from(folder.command(&format!("check {SUM} -- bad.c")))
            .env("CC", "no-such-cc"),
    );
    assert!(ran.status == 2 && ran.err.contains("no-such-cc"), "{ran:?}");
}

/// Each prints the right answer.
const UNDEFINED: &str = "#include <cstdio>
#include <string>
#include <vector>
int table[2000];
int main(int, char **words) {
    std::string fault = words[1];
    int n, x = 0, total = 0;
    if (scanf(\"%d\", &n) != 1) return 1;
    std::vector<int> all(n);
    for (int i = 1; i <= n && scanf(\"%d\", &x) == 1; i++) {
        if (fault == \"past\") table[i] = x;
        if (fault == \"vector\" && n > 2) all[i] = all[i - 1];
        if (fault == \"overflow\") total += x;
    }
    volatile int *kept = new int(n);
    if (fault == \"freed\" && n > 3) delete kept;
    fprintf(stderr, \"%d %d %d\\n\", total, table[1], *kept);
    printf(\"%d\\n\", n);
}";

#[test]
fn the_sanitizers_find_faults_that_give_right_answers() {
    let folder = Folder::new().script("sol.cpp", UNDEFINED);
    let options = "--input 'n:1..2000; x[n]:0..1e9' --oracle n --cases 80";
    for (fault, finding, line, opening) in [
        ("past", "index 2000 out of bounds", 11, "2000; 0 0 0"),
        ("vector", "assertion of the standard library", 12, "3; 0 0 0"),
        ("overflow", "signed integer overflow", 13, "3; 147483648 1000000000 1000000000"),
        ("freed", "heap-use-after-free", 17, "4; 0 0 0 0"),
    ] {
        let check = folder.check(&format!("{options} -- sol.cpp {fault}"), 1);
        let found = &check["counterexample"];
        let [got, case] = ["got", "case"].map(|field| found[field].as_str().unwrap());
        assert_eq!(found["kind"], "undefined-behavior", "{found}");
        assert!(got.contains(finding) && got.contains(&format!("sol.cpp:{line}\n")), "{got}");
        assert!(!check["notes"].to_string().contains("--framing"), "{check}");
        assert!(case.starts_with(opening), "{fault}: {case:.99}");
    }
    folder.check(&format!("{options} -- sol.cpp none"), 0);
    folder.check(&format!("{options} --no-sanitize -- sol.cpp overflow"), 0);

    drop(folder);
    let moved = Folder::new().script("sol.cpp", UNDEFINED);
    let check = moved.check(&format!("{options} -- sol.cpp vector"), 1);
    assert!(check["counterexample"]["got"].as_str().unwrap().contains("at sol.cpp:12"), "{check}");
}

#[test]
fn unset_memory_is_blamed_only_where_the_poison_changes_the_answer() {
    let check = |declaration: &str, answer: &str, status| {
        let text = format!(
            "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{ int n; {declaration};\n\
            scanf(\"%d\", &n); seen[n]++; printf(\"%d\\n\", {answer}); }}"
        );
        Folder::new().script("sol.c", &text).check("--input n:1..5 --oracle n -- sol.c", status)
    };
    for unset in ["int seen[9999]", "int *seen = malloc(99999)"] {
        let found = check(unset, "n * seen[n]", 1)["counterexample"].take();
        assert!(found["got"].as_str().unwrap().contains("before setting it"), "{found}");
    }
    check("int seen[9999]", "n", 0);
    check("static int seen[9]", "n\n#ifdef __SANITIZE_ADDRESS__\n+ 1\n#endif\n", 0);
}

#[test]
fn a_double_that_does_not_fit_an_int_is_undefined() {
    let text = "#include <stdio.h>\nint main(void) { double x; scanf(\"%lf\", &x); printf(\"%d\\n\", (int)x == 0); }";
    let folder = Folder::new().script("sol.c", text);
    folder.assert_caught(
        "--input n:1..1e12 --oracle 0 -- sol.c",
        "undefined-behavior",
        "2147483648",
    );
}

#[test]
fn a_reference_with_undefined_behaviour_convicts_nobody() {
    for (declaration, answer, cause) in
        [("", "n * n", "overflow"), ("int seen[9];", "(seen[n % 9] < 0) + 7", "before setting it")]
    {
        let text = format!(
            "#include <stdio.h>\nint main(void) {{ int n; {declaration} scanf(\"%d\", &n); printf(\"%d\\n\", {answer}); }}"
        );
        let folder =
            Folder::new().script("ref.c", &text).script("sol.py", "print(int(input()) ** 2)");
        let reason = folder.stopped("--input n:46341..46345 --ref ref.c -- sol.py");
        assert!(
            reason.contains("the reference has undefined") && reason.contains(cause),
            "{reason}"
        );
    }
}

#[test]
fn a_program_that_opens_its_own_files_is_told_so() {
    let text = RIGHT.replace(
        "long a, b;",
        "long a = 0, b = 0;\n#if OWN\nfreopen(\"sum.out\", \"w\", stdout);\n#endif\n",
    );
    let folder = Folder::new().script("sol.c", &text);
    let notes = |arguments: &str| {
        folder.check(&format!("{arguments} --no-sanitize -- sol.c"), 1)["notes"].to_string()
    };
    assert!(notes(&format!("{SUM} --cflags -DOWN")).contains("freopen"));
    assert!(!notes(&format!("{SUM}+1")).contains("freopen"));
}

#[test]
fn two_source_files_are_not_one_program() {
    let folder = Folder::new().script("right.c", RIGHT).script("wrong.py", "print(0)");
    let ran = folder.run(&format!("check {SUM} -- right.c wrong.py"));
    assert!(ran.status == 2 && ran.err.contains("both source files"), "{ran:?}");
}

#[test]
fn hash_seeds_vary_and_limits_hold_under_the_fork_server() {
    let folder = Folder::new()
        .script("seeded.py", "print(sum(map(int, input().split())) + hash('a') % 2)")
        .script("late.py", "a, b = map(int, input().split())\nwhile a == 3: pass\nprint(a + b)")
        .script("large.py", "import time\na, b = map(int, input().split())\nif a == 3: kept = b'x' * 2**28; time.sleep(1)\nprint(a + b)")
        .script("raises.py", "a, b = map(int, input().split())\nprint(a + b)\nassert a != 3");
    folder.check(&format!("{SUM} --cases 3000 -- seeded.py"), 1);
    let small = "--input 'a:1..3 b:1..1' --oracle a+b";
    folder.assert_caught(&format!("{small} --timeout 500ms -- late.py"), "timeout", "3 1");
    folder.assert_caught(&format!("{small} --memory 100MB -- large.py"), "memory-limit", "3 1");
    folder.assert_caught(&format!("{small} -- raises.py"), "crash", "3 1");
}

#[test]
fn a_case_is_proved_smallest_only_after_the_smaller_ones_ran_sanitized() {
    let text = "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); volatile int big = 2147483647; \
        if (n == 3) big += n; printf(\"%d\", n < 40 ? n : 0); }";
    let folder = Folder::new().script("sol.c", text).script("cases", "45");
    let ran = folder.run("replay --json --input n:1..50 --oracle n cases -- sol.c");
    let found = &ran.json()["checks"][0]["counterexample"];
    assert!(ran.status == 1 && (found["smallest"] == "found" || found["case"] == "3"), "{found}");
}
