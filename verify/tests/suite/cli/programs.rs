//! The programs under `tests/programs`, and a folder to check them from.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output};
use std::sync::LazyLock;
use std::time::Duration;

use serde_json::Value;

use super::{PROGRAM, Ran, run_command, words};

const COMPILER: [&str; 4] = ["c++", "-std=c++17", "-O2", "-ffp-contract=off"];

const CACHE: &str = env!("CARGO_TARGET_TMPDIR");

static BUILT: LazyLock<[(&str, PathBuf); 7]> = LazyLock::new(|| {
    ["contest", "ruin", "euclid", "floats", "habits", "own", "state"]
        .map(|name| (name, compiled(name)))
});

fn source(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs").join(file)
}

/// Each test may be a process of its own, so a build is kept under a hash of what it was made from.
fn compiled(name: &str) -> PathBuf {
    let source = source(&format!("{name}.cpp"));
    let recipe = COMPILER.join(" ") + &std::fs::read_to_string(&source).unwrap();
    let hash = crc32fast::hash(recipe.as_bytes());
    let built = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{hash:08x}"));
    let lock = std::fs::File::create(built.with_extension("lock")).unwrap();
    lock.lock().unwrap();
    if !built.exists() {
        // A compiler that is stopped half-way must leave nothing under the final name.
        let new = built.with_extension("new");
        let mut compiler = Command::new(COMPILER[0]);
        compiler.args(&COMPILER[1..]).arg("-o").arg(&new).arg(source);
        assert!(compiler.status().unwrap().success());
        std::fs::rename(new, &built).unwrap();
    }
    built
}

/// The interpreter itself, as a version manager's wrapper can take ten times as long to start.
static PYTHON: LazyLock<String> = LazyLock::new(|| {
    let asked = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output();
    String::from_utf8(asked.unwrap().stdout).unwrap().trim().into()
});

/// An empty folder but for `./ruin`, `./ruin.py` and the like. It is also the one for temporary files.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let scripts = ["ruin.py", "euclid.py"].map(|name| (name, source(name)));
        for (name, file) in BUILT.iter().chain(&scripts).chain([&("python", (&*PYTHON).into())]) {
            std::os::unix::fs::symlink(file, folder.path().join(name)).unwrap();
        }
        Self(folder)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Writes a shell script, to be run as `sh NAME`.
    pub fn script(self, name: &str, text: &str) -> Self {
        std::fs::write(self.path().join(name), text).unwrap();
        self
    }

    pub fn mark_executable(&self, name: &str) {
        std::fs::set_permissions(self.path().join(name), PermissionsExt::from_mode(0o755)).unwrap();
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(words(arguments));
        command.current_dir(self.path()).env("TMPDIR", self.path()).env("XDG_CACHE_HOME", CACHE);
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        run_command(&mut self.command(arguments).into())
    }

    pub fn shell(&self, line: &str) -> Ran {
        run_command(
            assert_cmd::Command::new("sh")
                .args(["-c", line])
                .current_dir(self.path())
                .env("XDG_CACHE_HOME", CACHE),
        )
    }

    /// Sends the signals as soon as there is a file named `started`, and waits for the end.
    pub fn interrupt_once_started(&self, child: Child, signals: &[&str]) -> Output {
        while !self.path().join("started").exists() {
            std::thread::sleep(Duration::from_millis(10));
        }
        for signal in signals {
            self.shell(&format!("kill -{signal} {}", child.id()));
        }
        child.wait_with_output().unwrap()
    }

    /// How many processes have this for their working directory.
    #[cfg(target_os = "linux")]
    pub fn processes(&self) -> usize {
        let all = procfs::process::all_processes().unwrap().flatten();
        let homes = all.filter_map(|process| process.cwd().ok());
        homes.filter(|home| *home == self.path().canonicalize().unwrap()).count()
    }

    /// The record of a check that ends with this status.
    pub fn check(&self, arguments: &str, status: i32) -> Value {
        let ran = self.run(&format!("check --json {arguments}"));
        assert_eq!(ran.status, status, "{arguments}: {ran:?}");
        ran.json()["checks"][0].take()
    }

    /// Why a check has no verdict.
    pub fn stopped(&self, arguments: &str) -> String {
        let check = self.check(arguments, 3);
        assert!(check["counterexample"].is_null());
        check["stopped"].as_str().unwrap().into()
    }

    /// The kind and the case of the counterexample, whose replay command must show it again.
    pub fn caught(&self, arguments: &str) -> (String, String) {
        let found = self.check(arguments, 1)["counterexample"].take();
        let text = |field: &str| found[field].as_str().unwrap().to_owned();
        let again = self.shell(&text("replay").replacen(" check ", " check --json ", 1));
        assert_eq!(again.json()["checks"][0]["counterexample"]["kind"], found["kind"], "{again:?}");
        assert_eq!(again.json()["checks"][0]["counterexample"]["input"], found["input"]);
        (text("kind"), text("case"))
    }

    pub fn assert_caught(&self, arguments: &str, kind: &str, case: &str) {
        assert_eq!(self.caught(arguments), (kind.into(), case.into()), "{arguments}");
    }
}
