//! A whole text file, or standard input for `-`.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::Stop;
use crate::problem::case_dir::{decoded, read_text};

pub fn read(path: &Path) -> Result<String, Stop> {
    let read = || {
        String::from_utf8(read_text(open(path)?)?)
            .map_err(|_| io::Error::other("it is not UTF-8 text; save it as that"))
    };
    read().map_err(|cause| Stop::usage(format!("{path:?}: {cause}")))
}

/// For files in which only a name can be other than ASCII. Bytes that are not UTF-8 become U+FFFD.
pub fn read_lossy(path: &Path, max_bytes: u64) -> Result<String, Stop> {
    let mut bytes = Vec::new();
    let read =
        open(path).and_then(|file| decoded(file).take(max_bytes + 1).read_to_end(&mut bytes));
    if read.map_err(|cause| Stop::usage(format!("{path:?}: {cause}")))? as u64 > max_bytes {
        let limit = max_bytes >> 20;
        return Err(Stop::usage(format!("{path:?}: it is too large; the limit is {limit} MiB")));
    }
    Ok(String::from_utf8_lossy(&bytes).into())
}

pub fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}
