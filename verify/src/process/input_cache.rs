//! What a program made of each input, so that it need not be asked twice.

use std::collections::HashMap;
use std::sync::Mutex;

use sha2::{Digest, Sha256};

use crate::engine::Halt;
use crate::judge::locked;

const MAX_KEPT: usize = 1 << 15;

/// It goes by SHA-256, as a collision would give one input the verdict of another.
pub struct InputCache<T>(Mutex<HashMap<[u8; 32], T>>);

impl<T> Default for InputCache<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> InputCache<T> {
    pub fn get_or(
        &self,
        input: &[u8],
        ask: impl FnOnce() -> Result<T, Halt>,
        is_kept: impl FnOnce(&T) -> bool,
    ) -> Result<T, Halt> {
        let key = Sha256::digest(input).into();
        if let Some(known) = locked(&self.0).get(&key) {
            return Ok(known.clone());
        }
        let new = ask()?;
        let mut all = locked(&self.0);
        if all.len() < MAX_KEPT && is_kept(&new) {
            all.insert(key, new.clone());
        }
        Ok(new)
    }
}
