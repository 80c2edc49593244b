//! A package's files of settings.

use std::fs::File;
use std::path::Path;

use yaml_rust2::{Yaml, YamlLoader};

use crate::problem::text_file::read_text;
use crate::problem::{CommandError, Fallible};
use crate::text::quoted;

/// A key that is at most so many slips of the pen from a known one is taken for misspelt.
const MAX_SLIPS: usize = 2;

/// `known` are the keys that bear on verdicts. Others are let be, as tools add their own.
pub fn load(path: &Path, known: &str) -> Fallible<Yaml> {
    let read = || {
        let text = File::open(path).and_then(read_text).map_err(|cause| cause.to_string())?;
        let documents = YamlLoader::load_from_str(&String::from_utf8_lossy(&text));
        let settings = documents.map_err(|cause| cause.to_string())?.into_iter().next();
        let settings = settings.unwrap_or(Yaml::Null);
        check_keys(&settings, "it", known).map(|()| settings)
    };
    read().map_err(|cause| CommandError::in_file(path, cause))
}

/// Refuses what would drop a setting unseen. `name` is that of the map.
pub fn check_keys(map: &Yaml, name: &str, known: &str) -> Result<(), String> {
    if !matches!(map, Yaml::Hash(_) | Yaml::Null | Yaml::BadValue) {
        return Err(format!("{name} must have keys with their values, as in `key: value`"));
    }
    for key in map.as_hash().into_iter().flatten().filter_map(|(key, _)| key.as_str()) {
        let slips = |own: &&str| strsim::damerau_levenshtein(key, own);
        // A short key is near too many other words.
        let is_near = |own: &&str| (1..=MAX_SLIPS.min(own.len() / 4)).contains(&slips(own));
        if key == "<<" {
            return Err("YAML's `<<` is not supported; write the keys out".into());
        } else if let Some(own) = known.split(' ').min_by_key(slips).filter(is_near) {
            return Err(format!("{} is no key of the format; is it `{own}`?", quoted(key)));
        }
    }
    Ok(())
}

/// A text is split at its spaces, while each item of a list is one word.
pub fn words(value: &Yaml) -> Vec<String> {
    let word = |value: &Yaml| match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(whole) => Some(whole.to_string()),
        Yaml::Boolean(truth) => Some(truth.to_string()),
        _ => None,
    };
    match value {
        Yaml::Array(values) => values.iter().filter_map(word).collect(),
        _ => word(value).unwrap_or_default().split_whitespace().map(Into::into).collect(),
    }
}
