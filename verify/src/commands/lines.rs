//! Lines of bounded length, ended by LF, CRLF or CR, each given as soon as it has ended.

use std::io::{self, BufRead, BufReader, Read};

use bstr::ByteSlice;

/// Bytes in one line: room for four fractions of the longest numbers.
const LONGEST_LINE: usize = 1 << 20;

pub struct Lines<R> {
    input: BufReader<R>,
    line: Vec<u8>,
    after_carriage_return: bool,
}

pub enum LineError {
    Reading(io::Error),
    Waiting(io::Error),
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Self {
        let input = BufReader::with_capacity(1 << 16, input);
        Self { input, line: Vec::new(), after_carriage_return: false }
    }

    /// The next line. `before_waiting` is called whenever more input has to be asked for.
    pub fn read(
        &mut self,
        mut before_waiting: impl FnMut() -> io::Result<()>,
    ) -> Result<Option<&[u8]>, LineError> {
        self.line.clear();
        loop {
            if self.input.buffer().is_empty() {
                before_waiting().map_err(LineError::Waiting)?;
            }
            let ready = self.input.fill_buf().map_err(LineError::Reading)?;
            if ready.is_empty() {
                return Ok((!self.line.is_empty()).then_some(&self.line));
            }
            let start =
                usize::from(std::mem::take(&mut self.after_carriage_return) && ready[0] == b'\n');
            let end = ready[start..].find_byteset(b"\n\r").map(|length| start + length);
            self.line.extend_from_slice(&ready[start..end.unwrap_or(ready.len())]);
            self.after_carriage_return = end.is_some_and(|end| ready[end] == b'\r');
            let used = end.map_or(ready.len(), |end| end + 1);
            self.input.consume(used);
            if self.line.len() > LONGEST_LINE {
                let cause = format!("the line is longer than {LONGEST_LINE} bytes");
                return Err(LineError::Reading(io::Error::other(cause)));
            }
            if end.is_some() {
                return Ok(Some(&self.line));
            }
        }
    }
}
