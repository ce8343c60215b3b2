//! The lexer, the parser and the lowering: a rule file whose event `e` is asked for.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let scenario = "event = 'e'\nrules = 'own.rules'\nseed = 1";
    let checked =
        luckstone::Scenario::parse_with_files(scenario, &[("own.rules", text)]).and_then(|read| read.check());
    if let Err(error) = checked {
        assert!(!error.to_string().is_empty());
    }
});
