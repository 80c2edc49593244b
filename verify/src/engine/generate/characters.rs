//! Random characters of all Unicode. Uniform ones would nearly all be unassigned, and of four bytes.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use crate::domain::Range;

/// Where the length in UTF-8 or UTF-16 changes, spaces and line breaks, letters whose other case has
/// another length, a digit that is not ASCII, and marks that take no room.
const LANDMARKS: &str = "\0\t\n\r \x7f\u{80}\u{85}\u{a0}éßİıſ\u{301}٣\u{7ff}\u{800}\u{200b}\u{2028}\u{212a}\u{2212}\u{3000}中\u{d7ff}\u{e000}ﬁ\u{feff}\u{fffd}\u{ffff}\u{10000}😀\u{10ffff}";

/// `mix` is the same for all of one text. It says how many in 8 are not plain ASCII, and which ASCII that is.
pub fn draw(rng: &mut Pcg64Mcg, range: Range, mix: i128) -> i128 {
    let plain = [' '..='~', '0'..='9', 'a'..='c', ' '..=':'][mix as usize / 4 % 4].clone();
    let code = match rng.random_range(0..8) < [0, 1, 3, 8][mix as usize % 4] {
        false => rng.random_range(plain).into(),
        true if rng.random() => LANDMARKS
            .chars()
            .nth(rng.random_range(0..LANDMARKS.chars().count()))
            .map_or(0, u32::from),
        true => {
            let bits = rng.random_range(5..=21);
            rng.random_range(0..1u32 << bits)
        }
    };
    range.snap(code.into())
}
