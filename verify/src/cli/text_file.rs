//! A whole text file, or standard input for `-`.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use counterplay::case_dir::read_bounded;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::Stop;

pub fn read(path: &Path) -> Result<String, Stop> {
    let read = || {
        let file: Box<dyn Read> =
            if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        let bytes = read_bounded(DecodeReaderBytesBuilder::new().strip_bom(true).build(file))?;
        String::from_utf8(bytes)
            .map_err(|_| io::Error::other("it is not UTF-8 text; save it as that"))
    };
    read().map_err(|cause| Stop::usage(format!("{path:?}: {cause}")))
}
