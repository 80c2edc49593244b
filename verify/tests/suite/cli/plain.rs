//! Programs with the habits of contestants get the same output and status through the cache and
//! the fork server as when they are built and run by hand.

use super::programs::Folder;

/// Each reads one number from 1 to 6, and some misbehave on 5.
const HABITS: [(&str, &str); 30] = [
    (
        "names.c",
        "int scanf(const char *, ...), printf(const char *, ...);\nlong fork[9], dup2, waitid, getenv[9];\n\
      long read(void) { return scanf(\"%ld\", fork) * *fork; }\nint main(void) { printf(\"%ld\\n\", read()); }",
    ),
    (
        "strlen.c",
        "int scanf(const char *, ...), printf(const char *, ...);\nunsigned long strlen(const char *text) { return 1; }\n\
      int main(void) { char word[9]; scanf(\"%s\", word); printf(\"%s %s\\n\", word, \"apples\"); }",
    ),
    (
        "status.c",
        "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", n); return n == 5 ? 7 : 0; }",
    ),
    (
        "unflushed.c",
        "#include <stdio.h>\n#include <unistd.h>\nint main(void) { puts(\"a\"); fflush(stdout); puts(\"b\"); if (getchar() == '5') _exit(0); }",
    ),
    (
        "mapped.c",
        "#include <stdio.h>\n#include <sys/mman.h>\nint main(void) { putchar(*(char *)mmap(0, 1, PROT_READ, MAP_PRIVATE, 0, 0)); }",
    ),
    (
        "environment.c",
        "#include <stdio.h>\n#include <stdlib.h>\nint main(int count, char **words) { srand(getchar());\n\
      printf(\"%d %d %d %d\\n\", rand(), count, !getenv(\"LD_PRELOAD\"), !getenv(\"LD_BIND_NOW\")); }",
    ),
    (
        "early.cpp",
        "#include <iostream>\n#include <thread>\nstruct Twice { long n; Twice() { std::cin >> n; } ~Twice() { std::cout << n; } } twice;\n\
      int main() { std::thread([] { twice.n *= 2; }).join(); }",
    ),
    (
        "throws.cpp",
        "#include <cstdio>\nint main() { int n = getchar(); putchar(n); if (n == '5') throw n; }",
    ),
    (
        "my own.rs",
        "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();\n\
      println!(\"{text} {}\", std::env::args().count()); assert!(text.trim() != \"5\"); }",
    ),
    (
        "any-name.java",
        "package contest;\npublic class Echo {\n  public static class Unused {}\n  public static void main(String[] words) {\n\
      System.out.println(new java.util.Scanner(System.in).nextLong()); } }",
    ),
    ("guarded.py", "if __name__ == '__main__':\n    print(input())"),
    ("open.py", "print(open(0).read())"),
    ("at_exit.py", "import atexit\natexit.register(lambda: print(input()))"),
    (
        "thread.py",
        "import sys, threading\nsys.setrecursionlimit(10**6)\nthreading.stack_size(1 << 28)\n\
      def deep(n): return deep(n - 1) if n else input()\nthreading.Thread(target=lambda: print(deep(20000))).start()",
    ),
    ("unclosed.py", "out = open(1, 'w')\nout.write(input())"),
    ("exits.py", "import sys\nprint(int(sys.stdin.buffer.read()), end='')\nexit()"),
    ("status.py", "import sys\nn = int(input())\nprint(n)\nsys.exit(7 if n == 5 else None)"),
    ("raises.py", "n = int(input())\nprint(n)\nassert n != 5"),
    (
        "size.py",
        "import io, os\ninput = io.BytesIO(os.read(0, os.fstat(0).st_size)).readline\nprint(int(input()))",
    ),
    (
        "imports.py",
        "from beside import twice\nimport __main__\ntotal = twice(input())\nprint(__main__.total)",
    ),
    (
        "wrapped.py",
        "import os, sys\nclass Late:\n    text = ''\n    def write(self, more): self.text += more\n\
      \x20   def flush(self): os.write(1, self.text.encode()); self.text = ''\nsys.stdout = Late()\nprint(input())",
    ),
    (
        "finalizer.py",
        "class Late:\n    def __del__(self): print(self.text)\nlate = Late()\nlate.text = input()\nprint('first')",
    ),
    (
        "generator.py",
        "def lines():\n    try: yield input()\n    finally: print('last')\nall = lines()\nprint(next(all))",
    ),
    ("in_module.py", "import beside\nbeside.out = open(1, 'w')\nbeside.out.write(input())"),
    (
        "rebound.py",
        "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer)\nprint(input())",
    ),
    ("swapped.py", "import io, sys\nprint(input())\nsys.stdout = io.StringIO()\nprint('lost')"),
    ("closed.py", "import sys\nprint(input())\nsys.stdout.close()"),
    ("warns.py", "n = int(input())\nprint(n is 1)"),
    ("seeded.py", "import random\nrandom.seed(input())\nprint(random.random())"),
    (
        "arguments.py",
        "import os, sys\nprint(input(), sys.argv, os.path.basename(__file__), sys.getrecursionlimit())",
    ),
];

/// Builds it as the manual says, and gives the command that runs it.
fn by_hand(folder: &Folder, name: &str) -> String {
    let (build, command) = match name.rsplit('.').next().unwrap() {
        "c" => (format!("cc -O2 -std=gnu17 -pthread -w {name} -o plain"), "./plain".into()),
        "cpp" => (format!("c++ -O2 -std=gnu++20 -pthread {name} -o plain"), "./plain".into()),
        "rs" => (format!("rustc -O --crate-name plain '{name}'"), "./plain".into()),
        "java" => (
            format!("cp {name} Echo.java && javac -d out Echo.java && rm Echo.java"),
            "java -cp out contest.Echo".into(),
        ),
        _ => ("true".into(), format!("./python {name}")),
    };
    assert_eq!(folder.shell(&build).status, 0, "{name}");
    command
}

#[test]
fn the_fast_path_gives_the_output_and_status_of_a_run_by_hand() {
    for (name, text) in HABITS {
        let folder = Folder::new()
            .script(name, text)
            .script("beside.py", "def twice(text): return text * 2");
        let command = by_hand(&folder, name);
        let status = folder.shell(&format!("echo 5 > five; {command} < five; exit $?")).status;
        let folder = folder.script("by-hand", &format!("{command}; true"));
        let arguments =
            format!("--input n:1..6 --ref 'sh by-hand' --exhaustive --no-sanitize -- '{name}'");
        let check = folder.check(&arguments, i32::from(status != 0));
        assert!(!check["notes"].to_string().contains("fork server"), "{name}: {check}");
        if status != 0 {
            let (found, ending) = (
                &check["counterexample"],
                if status < 128 {
                    format!("exit status {status}")
                } else {
                    format!("signal: {}", status - 128)
                },
            );
            assert!(
                found["case"] == "5" && found["got"].as_str().unwrap().starts_with(&ending),
                "{check}"
            );
        }
    }
}

/// It tells the fork server by a module that only that loads.
fn wrong_when(condition: &str) -> Folder {
    let script = format!(
        "import sys\nis_forked = '_socket' in sys.modules\nn = int(input())\nprint(n + ({condition}))"
    );
    Folder::new().script("sol.py", &script)
}

#[test]
fn a_fault_of_the_fork_server_is_not_the_programs() {
    let check = wrong_when("is_forked").check("--input n:1..99 --oracle n --cases 9 -- sol.py", 0);
    assert!(check["notes"].to_string().contains("the fork server was dropped"), "{check}");
}

#[test]
fn a_fault_that_only_plain_launches_show_is_found_counted_and_shrunk() {
    let folder = wrong_when("not is_forked and n > 6");
    let check = folder.check("--input n:1..20 --oracle n --exhaustive -- sol.py", 1);
    assert_eq!([&check["failures"], &check["cases"]], [14, 20]);
    assert_eq!(
        [&check["counterexample"]["case"], &check["counterexample"]["smallest"]],
        ["7", "proved"]
    );

    let check = wrong_when("n == 9 or not is_forked and n == 3")
        .check("--input n:1..20 --oracle n -- sol.py", 1);
    assert_eq!(check["counterexample"]["case"], "3");
}

#[test]
fn the_largest_case_and_the_saved_ones_are_launched_plainly() {
    wrong_when("not is_forked and n == 10**9")
        .check("--input n:1..1e9 --oracle n --cases 300 -- sol.py", 1);
    let folder = wrong_when("not is_forked and n == 123456");
    folder.check("--input n:1..1e9 --oracle n --case 123456 --save -- sol.py", 1);
    folder.check("--input n:1..1e9 --oracle n --cases 300 -- sol.py", 1);
}

#[test]
fn a_build_without_a_fork_server_says_so() {
    let folder = Folder::new().script("sol.c", HABITS[3].1);
    let check = folder.check("--input n:1..3 --cflags -static --no-sanitize -- sol.c", 0);
    assert!(check["notes"].to_string().contains("each run was a plain launch"), "{check}");
}

#[cfg(target_os = "linux")]
#[test]
fn under_a_limit_on_address_space_threads_start_and_recursion_goes_deep() {
    let folder = Folder::new().script(
        "sol.c",
        "#include <pthread.h>\n#include <stdio.h>
void *idle(void *unused) { return unused; }
int deep(int n) { volatile char frame[999] = {0}; return n ? deep(n - 1) + frame[n % 999] : 0; }
int main(void) {
    pthread_t all[64];
    int n = getchar() - '0';
    for (int i = 0; n == 1 && i < 64; i++) if (pthread_create(all + i, 0, idle, 0)) return 1;
    printf(\"%d\\n\", n + deep(n == 2 ? 100000 : 0));
}",
    );
    let ran = folder.shell(&format!(
        "ulimit -v 4000000; {} check --jobs 2 --input n:1..2 --oracle n -- sol.c",
        super::PROGRAM
    ));
    assert!(ran.status == 0 && ran.out.contains("ASan cannot start under `ulimit -v`"), "{ran:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn waiting_for_a_core_counts_for_no_thread_or_child() {
    let work = "import os, threading, time
def work():
    start = time.thread_time()
    while time.thread_time() - start < 0.15: pass
for _ in range(2): thread = threading.Thread(target=work); thread.start(); thread.join()
if not os.fork(): work(); os._exit(0)
os.wait()
print(input())";
    let busy = "taskset -c $core sh -c 'while :; do :; done' & busy=\"$busy $!\"";
    let check = format!(
        "{} check --input n:1..1 --oracle n --case 1 --timeout 1s -- sol.py",
        super::PROGRAM
    );
    let ran = Folder::new().script("sol.py", work).shell(&format!(
        "core=$(taskset -cp $$ | sed 's/.*: //; s/[-,].*//'); for _ in 1 2 3 4; do {busy}; done
         taskset -c $core {check}; status=$?; kill $busy; exit $status"
    ));
    assert_eq!(ran.status, 0, "{ran:?}");
}

#[test]
fn a_failure_that_comes_once_is_not_blamed_on_the_fork_server() {
    let once = "import os\nn = int(input())\nif n == 7 and not os.path.exists('seen'):\n    open('seen', 'w')\n    n = 0\nprint(n)";
    let check =
        Folder::new().script("sol.py", once).check("--input n:1..9 --oracle n -- sol.py", 1);
    assert_eq!(check["counterexample"]["kind"], "nondeterministic");
}

#[test]
fn a_fault_of_the_order_is_not_blamed_on_the_fork_server() {
    let keeps = "import sys\nmost = 0\nfor line in sys.stdin:\n    most = max(most, int(line))\n    print(most)";
    let check = Folder::new()
        .script("sol.py", keeps)
        .check("--input n:1..50 --framing eof --oracle n --exhaustive -- sol.py", 1);
    assert!(!check["notes"].to_string().contains("fork server"), "{check}");
}

#[test]
fn what_python_prints_before_it_replaces_its_output_is_kept() {
    let text = "import io, sys\nprint(input())\nsys.stdout = io.StringIO()";
    let folder = Folder::new().script("sol.py", text);
    let mut command = folder.command("check --json --input n:1..9 --oracle n -- sol.py");
    command.env_remove("PYTHONUNBUFFERED");
    let ran = super::run_command(&mut command.into());
    assert_eq!((ran.status, ran.json()["checks"][0]["notes"].to_string()), (0, "[]".into()));
}
