//! The three readers of CSV: cases, logs of play and tables of facts.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let files = [
        ("in.csv", text),
        ("own.rules", "table t from \"in.csv\"\nevent e { for row in t { give row }; outcome n = 1 }"),
    ];
    for keys in [
        "event = 'melee'\ncases = 'in.csv'",
        "event = 'melee'\nobserved = 'in.csv'",
        "event = 'death_drop'\nobserved = 'in.csv'\nparams.monster = 'wood golem'",
        "event = 'e'\nrules = 'own.rules'",
    ] {
        let checked = luckstone::Scenario::parse_with_files(&format!("seed = 1\n{keys}"), &files)
            .and_then(|read| read.check());
        if let Err(error) = checked {
            assert!(!error.to_string().is_empty());
        }
    }
});
