//! Python needs no build, but a script that does not parse is refused like any other source.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use super::tool::Tool;
use super::{BuildError, SourceFile};
use crate::process::run::{Forking, Recipe};

/// It also names the interpreter itself, as a version manager's wrapper can take ten times as long to start.
const CHECK: &str = "\
import sys
try:
    compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')
except (SyntaxError, ValueError) as error:
    sys.excepthook(type(error), error.with_traceback(None), None)
    sys.exit(1)
print(sys.executable)";

pub fn check(source: &SourceFile) -> Result<Recipe, BuildError> {
    let has_pypy = source.options.prefers_pypy && which::which("pypy3").is_ok();
    let python = Tool::named("PYTHON", if has_pypy { "pypy3" } else { "python3" })?;
    let interpreter = python.with(["-c", CHECK]).with([&source.path]).run(b"")?.output;
    // A command with more words keeps them, and so cannot be told to be a server.
    let recipe = if python.0.arguments.is_empty() {
        let path = OsStr::from_bytes(interpreter.trim_ascii_end()).into();
        Recipe { path, forking: Forking::Python, ..Recipe::default() }
    } else {
        Recipe { forking: Forking::Unavailable, ..python.0 }
    };
    Ok(Tool(recipe).with([&source.path]).0)
}
