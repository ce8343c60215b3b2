//! The types that the page and the engine exchange, written out in TypeScript.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use super::{Reply, Task, catalogue, compare, dropped, examine, hero, results};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/web/src/engine/protocol.ts");
const HEAD: &str = "// Made from the types in src/web by `cargo test --lib protocol`.\n";

/// Each by its type's name.
struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let config = Config::new().with_large_int("number");
        // Only a type of our own has a path.
        if T::output_path().is_some() && !self.0.contains_key(&T::ident(&config)) {
            let text = format!("\n{}export {}\n", T::docs().unwrap_or_default(), T::decl(&config));
            self.0.insert(T::ident(&config), text.replace(" \n", "\n"));
            T::visit_dependencies(self);
        }
    }
}

#[test]
fn the_pages_types_are_not_stale() {
    let mut found = Declarations(BTreeMap::new());
    <(
        Task,
        Reply<()>,
        catalogue::Catalogue,
        examine::Examined,
        results::Answer,
        dropped::Taken,
        compare::Refusal,
        hero::Card,
    )>::visit_generics(&mut found);
    let text = HEAD.to_owned() + &found.0.into_values().collect::<String>();
    if std::fs::read_to_string(FILE).unwrap_or_default().replace("\r\n", "\n") != text {
        std::fs::write(FILE, text).unwrap();
        panic!("{FILE} was stale, and has now been written again");
    }
}
