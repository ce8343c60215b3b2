//! Values and ranges, for a parameter of each kind.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let subjects = [
        ("expr = 'n'", "n"),
        ("event = 'trap_escape'", "str"),
        ("event = 'trap_escape'", "diagonal"),
        ("event = 'foocubus'", "cha"),
    ];
    for (subject, param) in subjects {
        if let Err(error) =
            luckstone::Scenario::parse(&format!("{subject}\nseed = 1\n[params]\n{param} = '''{text}'''"))
        {
            assert!(!error.to_string().is_empty());
        }
    }
});
