//! Pastes and hero files. What is printed of a hero must read as the same hero.
#![no_main]

use luckstone::Hero;

libfuzzer_sys::fuzz_target!(|text: &str| {
    match text.parse::<Hero>() {
        Ok(hero) => assert_eq!(hero.to_string().parse::<Hero>().ok(), Some(hero)),
        Err(errors) => {
            assert!(!errors.is_empty() && errors.iter().all(|error| !error.to_string().is_empty()))
        }
    }
});
