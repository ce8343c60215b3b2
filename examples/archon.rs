//! How many scrolls does it take to tame an Archon? Run it with `cargo run --example archon`.

const SCENARIO: &str = r#"
event = "use_on"
until = "works"
trials = 100_000

[params]
monster = "Archon"
effect = "scroll of taming"
monster_level = "19..28 step 3"
"#;

fn main() -> Result<(), luckstone::Error> {
    for point in luckstone::Scenario::parse(SCENARIO)?.run()? {
        let level = point.param("monster_level").unwrap_or_default();
        for outcome in point.outcomes() {
            if let (Some(exact), Some(simulated)) = (outcome.exact_mean(), outcome.mean()) {
                println!("level {level}: {exact:.2} {} ({simulated:.2} in the trials)", outcome.name());
            }
        }
    }
    Ok(())
}
