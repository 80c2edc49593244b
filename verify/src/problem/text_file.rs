//! Reading whole files of bounded size. The path `-` is standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::{CommandError, Fallible, refuse};

/// The most bytes in a case file or a fuzz artifact.
pub const LARGEST_FILE: u64 = 1 << 26;

/// A whole file of at most [`LARGEST_FILE`] bytes.
pub fn read_bounded(file: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if file.take(LARGEST_FILE + 1).read_to_end(&mut bytes)? as u64 > LARGEST_FILE {
        return Err(io::Error::other(format!("the file is larger than {LARGEST_FILE} bytes")));
    }
    Ok(bytes)
}

/// A text file as UTF-8. After a byte-order mark, UTF-16 is read too.
#[cfg(feature = "cli")]
pub fn read_text(file: impl Read) -> io::Result<Vec<u8>> {
    read_bounded(decoded(file))
}

#[cfg(feature = "cli")]
pub fn decoded(file: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file)
}

/// A text file, which must be UTF-8. The decoder of other encodings would add 7 crates.
#[cfg(not(feature = "cli"))]
pub fn read_text(file: impl Read) -> io::Result<Vec<u8>> {
    String::from_utf8(read_bounded(file)?).map(String::into_bytes).map_err(io::Error::other)
}

pub fn read(path: &Path) -> Fallible<String> {
    let read = || {
        String::from_utf8(read_text(open(path)?)?)
            .map_err(|_| io::Error::other("it is not UTF-8 text; save it as that"))
    };
    read().map_err(|cause| CommandError::usage(format!("{path:?}: {cause}")))
}

/// For files in which only a name can be other than ASCII. Bytes that are not UTF-8 become U+FFFD.
#[cfg(feature = "cli")]
pub fn read_lossy(path: &Path, max_bytes: u64) -> Fallible<String> {
    let mut bytes = Vec::new();
    let read =
        open(path).and_then(|file| decoded(file).take(max_bytes + 1).read_to_end(&mut bytes));
    if read.map_err(|cause| CommandError::usage(format!("{path:?}: {cause}")))? as u64 > max_bytes {
        let limit = max_bytes >> 20;
        refuse!("{path:?}: it is too large; the limit is {limit} MiB");
    }
    Ok(String::from_utf8_lossy(&bytes).into())
}

pub fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}
