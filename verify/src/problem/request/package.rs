//! The comparison that `--tests` takes from the package around it.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::options::OptionKey;
use super::{Request, Setting, test_folder};
use crate::problem::package::{Package, of_default_validator};
use crate::problem::{Fallible, refuse};

impl Request {
    /// Takes the comparison from the Kattis package around `--tests`, as far as no option gives one.
    pub fn follow_package(&mut self) -> Fallible {
        let is_own = self.statement.builtin.is_none() && self.statement.checker.is_none();
        let Some(folder) = self.statement.tests.clone().filter(|_| is_own) else { return Ok(()) };
        let options = Package::around(&folder)
            .and_then(|package| package.map(|own| self.options_of(&own, &folder)).transpose());
        let has_rule = self.has_rule_for_numbers();
        for (key, value) in options.map_err(|error| error.at("--tests"))?.into_iter().flatten() {
            self.statement.follows_kattis |=
                !has_rule && key.is_among("relative absolute ignore-case");
            self.apply(Setting { key, value: value.into(), is_from_file: false })?;
        }
        Ok(())
    }

    /// The options, beside those of the request, that compare answers as the package does.
    fn options_of(
        &self,
        package: &Package,
        folder: &Path,
    ) -> Fallible<Vec<(&'static OptionKey, String)>> {
        let is_named = self.statement.output_validator.is_some();
        if package.is_interactive() {
            refuse!(
                "the package's problem is interactive or has several passes, which is not supported"
            );
        } else if package.has_output_validator() && !is_named {
            refuse!(
                "the package has an output validator of its own; name it with --output-validator"
            );
        } else if self.first_among("validator-flags").is_some() {
            return Ok(Vec::new());
        }
        let tests =
            test_folder::list(&folder.canonicalize().unwrap_or_default()).unwrap_or_default();
        let groups: Vec<_> =
            tests.iter().map(|[input, _]| package.group_of(input)).try_collect()?;
        let Ok(flags) = groups.into_iter().map(|group| group.output_flags).dedup().at_most_one()
        else {
            refuse!(
                "the package's groups of tests have different validator flags; name one group's folder"
            );
        };
        let flags = flags.unwrap_or_default();
        if is_named {
            let key = OptionKey::named("validator-flags").filter(|_| !flags.is_empty());
            return Ok(Vec::from_iter(key.map(|key| (key, shell_words::join(flags)))));
        }
        let mut options = of_default_validator(&flags)?;
        options.retain(|(key, _)| key.name == "ignore-case" || !self.has_rule_for_numbers());
        Ok(options)
    }

    fn has_rule_for_numbers(&self) -> bool {
        self.first_among("tolerance relative absolute digits mod ulps").is_some()
    }
}

/// The checker of the Polygon or Library Checker package that `folder` is, or lies in.
pub fn own_checker(folder: &Path) -> Option<PathBuf> {
    let layouts = [["problem.xml", "check.cpp"], ["info.toml", "checker.cpp"]];
    let folder = folder.canonicalize().ok()?;
    let mut files = folder
        .ancestors()
        .take(2)
        .flat_map(|root| layouts.map(|names| names.map(|name| root.join(name))));
    files.find(|both| both.iter().all(|file| file.is_file())).map(|[_, checker]| checker)
}
