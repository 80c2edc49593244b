//! Sweeps of Euclid's game, 64 positions at a time.

use counterplay_core::euclid::table::Table;

use super::winner::BY_MINIMAX;
use crate::domain::Domain;
use crate::engine::RowFilter;
use crate::engine::generate::sweep::Row;
use crate::judge::SharedSubject;

/// Filling in this many positions of the table takes as long as one memoized search.
const POSITIONS_FOR_A_CASE: u64 = 1000;

pub struct ByTable(Table, SharedSubject<(u64, u64), bool>);

impl ByTable {
    pub fn boxed(
        domain: &Domain,
        cases: u64,
        subject: &SharedSubject<(u64, u64), bool>,
    ) -> Option<Box<dyn RowFilter>> {
        let most = domain.fields().iter().map(|field| field.extent.high).max()?;
        let is_worth_it = |most: &u64| most.saturating_pow(2) / POSITIONS_FOR_A_CASE <= cases;
        let table = Table::new(u64::try_from(most).ok().filter(is_worth_it)?)?;
        Some(Box::new(Self(table, subject.clone())))
    }
}

impl RowFilter for ByTable {
    fn oracle(&self) -> u8 {
        BY_MINIMAX
    }

    fn doubts(&self, row: &Row, doubts: &mut Vec<usize>) -> Option<()> {
        let (a, first, mut done) = (row.case[0].whole(), row.first as u64, 0);
        let pairs: Vec<_> = (first..first + row.length as u64).map(|b| (a, b)).collect();
        let answers = self.1.answer_all(&pairs)?;
        while done < answers.len() {
            let b = row.first as usize + done;
            let count = (64 - b % 64).min(answers.len() - done);
            let mut padded = [false; 64];
            padded[..count].copy_from_slice(&answers[done..done + count]);
            let wrong = (packed(&padded) ^ self.0.word(a, b / 64) >> (b % 64)) << (64 - count);
            if wrong != 0 {
                let places = (0..count).filter(|i| wrong >> (64 - count + i) & 1 == 1);
                doubts.extend(places.map(|i| done + i));
            }
            done += count;
        }
        Some(())
    }
}

/// The product moves the low bit of each of 8 bytes into the top byte.
fn packed(answers: &[bool; 64]) -> u64 {
    let (eights, _) = answers.as_chunks::<8>();
    let byte = |eight: [bool; 8]| {
        u64::from_le_bytes(eight.map(u8::from)).wrapping_mul(0x0102_0408_1020_4080) >> 56
    };
    eights.iter().rev().fold(0, |bits, &eight| bits << 8 | byte(eight))
}
