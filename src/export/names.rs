//! Parameters' names as constants' names.

use std::collections::HashSet;

/// Macros of the C library that a parameter might be named like.
const RESERVED: [&str; 10] =
    ["NULL", "EOF", "NAN", "INFINITY", "BUFSIZ", "RAND_MAX", "INT_MAX", "INT_MIN", "SIZE_MAX", "M_PI"];

/// A different upper-case name for each parameter, legal in every language. A name that is so already is kept.
pub fn constant_names<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let names: Vec<&str> = names.into_iter().collect();
    let mut constants: Vec<String> = names.iter().map(|name| legal(name)).collect();
    let wanted: HashSet<String> = constants.iter().cloned().collect();
    let mut least_changed_first: Vec<usize> = (0..names.len()).collect();
    least_changed_first
        .sort_by_key(|&at| (names[at] != constants[at], !names[at].eq_ignore_ascii_case(&constants[at])));

    let mut taken: HashSet<String> = RESERVED.map(String::from).into();
    for at in least_changed_first {
        if taken.contains(&constants[at]) {
            let mut numbered = (2u32..).map(|number| format!("{}_{number}", constants[at]));
            constants[at] = numbered.find(|name| !taken.contains(name) && !wanted.contains(name)).unwrap_or_default();
        }
        taken.insert(constants[at].clone());
    }
    constants
}

fn legal(name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    match words.collect::<Vec<_>>().join("_").to_ascii_uppercase() {
        name if name.is_empty() => "PARAM".to_owned(),
        name if name.starts_with(|first: char| first.is_ascii_digit()) => format!("PARAM_{name}"),
        name => name,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_plainest_name_keeps_its_spelling() {
        let names = ["a.b", "a_b", "A_B", "a_b_2", "Shelter[0][1]", "2opt", "é", "eof"];
        let expected = ["A_B_4", "A_B_3", "A_B", "A_B_2", "SHELTER_0_1", "PARAM_2OPT", "PARAM", "EOF_2"];
        assert_eq!(constant_names(names), expected);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn names_are_legal_and_differ(names in prop::collection::vec("[aA2_. é]{0,4}", 0..30)) {
            let constants = constant_names(names.iter().map(String::as_str));
            prop_assert_eq!(constants.iter().collect::<HashSet<_>>().len(), names.len());
            prop_assert!(constants.iter().all(|name| legal(name) == *name));
        }
    }
}
