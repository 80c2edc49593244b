pub mod case_dir;
pub mod fpcore;
