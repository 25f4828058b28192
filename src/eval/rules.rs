//! What two sets of scores must have in common to be compared.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Each aspect of the game, such as `simulator version` or `bot.options`, with its setting.
/// An own bot's code is no part of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rules(BTreeMap<String, String>);

impl Rules {
    pub fn set(&mut self, aspect: &str, setting: impl ToString) {
        self.0.insert(aspect.to_owned(), setting.to_string());
    }

    /// The first way in which these rules are not the `expected` ones, in words.
    pub fn difference(&self, expected: &Self) -> Option<String> {
        let aspect =
            self.0.keys().chain(expected.0.keys()).find(|&aspect| self.0.get(aspect) != expected.0.get(aspect))?;
        let [found, expected] = [self, expected].map(|rules| rules.0.get(aspect).map_or("unset", String::as_str));
        Some(format!("{aspect} is {found}, not {expected}"))
    }
}
