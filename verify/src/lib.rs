//! Finds the smallest input on which a fast solution is wrong, or says exactly over which inputs
//! it is right.
//!
//! Start at [`Harness`] to hold a Rust function to a reference, a property or an oracle.
//!
//! | feature | what it adds |
//! |---|---|
//! | `cli` (default) | The program `counterplay`, and serde for the records. It needs a Unix system. |
//! | `criterion` | `Harness::bench` |

// Much of the engine serves only the program, or only this repository's tests and benchmarks.
#![cfg_attr(not(all(feature = "cli", feature = "internals")), allow(dead_code, unused_imports))]
#![cfg_attr(not(feature = "internals"), warn(missing_docs))]

#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod commands;
pub mod domain;
mod engine;
mod games;
mod harness;
mod judge;
mod lang;
mod problem;
#[cfg(feature = "cli")]
mod process;
mod report;
mod text;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run as run_command_line;
pub use counterplay_core::exact::minimax::Game;
pub use engine::{
    Basis, CheckRecord, Counterexample, Findings, Kind, LargestError, Outcome, Region,
    RegionVerdict, Saved, Share, Smallest,
};
pub use harness::{
    Closeness as Tolerance, FunctionUnderTest, Harness, Input, NotHeld, Output, RightAnswers,
    SetupError, Testable, Value,
};

/// For this repository's tests, benchmarks and fuzz targets. Any release may change it.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    macro_rules! export {
        ($($module:ident)*) => { $(pub mod $module { pub use crate::$module::*; })* };
    }
    pub mod domain {
        pub use crate::domain::Decimal;
        pub mod binding {
            pub use crate::domain::binding::*;
        }
        pub use crate::domain::internal::*;
    }
    export!(engine games judge lang problem text);
    #[cfg(feature = "cli")]
    export!(process);
}

/// Compiles the Rust in the manual, and runs what is meant to pass.
#[cfg(doctest)]
#[doc = concat!(include_str!("../../README.md"), include_str!("../../docs/library.md"))]
struct Manual;
