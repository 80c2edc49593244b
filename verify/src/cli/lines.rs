//! Lines of bounded length, ended by LF, CRLF or CR, each given as soon as it has ended.

use std::io::{self, BufRead, BufReader, Read};

/// Bytes in one line: room for four fractions of the longest numbers.
const LONGEST_LINE: usize = 1 << 20;

pub struct Lines<R> {
    input: BufReader<R>,
    after_carriage_return: bool,
}

fn ends_line(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Self {
        Self { input: BufReader::new(input), after_carriage_return: false }
    }

    /// Whether the next line can be had without waiting.
    pub fn is_ready(&self) -> bool {
        self.input.buffer().iter().skip(self.after_carriage_return.into()).any(ends_line)
    }

    pub fn read(&mut self) -> io::Result<Option<String>> {
        if std::mem::take(&mut self.after_carriage_return)
            && self.input.fill_buf()?.starts_with(b"\n")
        {
            self.input.consume(1);
        }
        let mut line = Vec::new();
        let mut bytes = self.input.by_ref().bytes();
        loop {
            match bytes.next().transpose()? {
                None if line.is_empty() => return Ok(None),
                Some(byte) if !ends_line(&byte) => line.push(byte),
                end => {
                    self.after_carriage_return = end == Some(b'\r');
                    return Ok(Some(String::from_utf8_lossy(&line).into_owned()));
                }
            }
            if line.len() > LONGEST_LINE {
                return Err(io::Error::other(format!(
                    "the line is longer than {LONGEST_LINE} bytes"
                )));
            }
        }
    }
}
