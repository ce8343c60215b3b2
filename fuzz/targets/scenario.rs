//! The scenario reader, with its expressions, claims and mending of TOML.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let files = [
        ("cases.csv", "luck\n1\n2\n"),
        ("log.csv", "value,count\n1,3\n"),
        ("own.rules", "fn f(n) { return n }"),
    ];
    if let Err(error) = luckstone::Scenario::parse_with_files(text, &files) {
        assert!(!error.to_string().is_empty());
    }
});
