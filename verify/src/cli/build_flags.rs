//! The options that say how source files are built.

use clap::Args;

use super::Stop;
use crate::process::source::BuildOptions;

#[derive(Args)]
#[command(next_help_heading = "Building a source file")]
pub struct BuildFlags {
    /// More flags for the C compiler, after -O2 -std=gnu17 -DONLINE_JUDGE
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    pub cflags: Option<String>,

    /// More flags for the C++ compiler, after -O2 -std=gnu++20 -DONLINE_JUDGE
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    pub cxxflags: Option<String>,

    /// More flags for rustc, after -Copt-level=2 --edition=2021
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    pub rustflags: Option<String>,

    /// More flags for javac
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    pub javacflags: Option<String>,

    /// Do not also run a C or C++ source under ASan and UBSan
    #[arg(long)]
    pub no_sanitize: bool,
}

impl BuildFlags {
    pub fn texts(&self) -> [&Option<String>; 4] {
        [&self.cflags, &self.cxxflags, &self.rustflags, &self.javacflags]
    }

    pub fn options(&self, memory: u64) -> Result<BuildOptions, Stop> {
        let [c, cxx, rust, java] = self.texts().map(|text| {
            shell_words::split(text.as_deref().unwrap_or_default())
                .map_err(|cause| Stop::usage(format!("{cause} in a compiler's flags")))
        });
        Ok(BuildOptions {
            c: c?,
            cxx: cxx?,
            rust: rust?,
            java: java?,
            memory,
            sanitize: !self.no_sanitize,
        })
    }
}
