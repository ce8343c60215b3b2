//! A scenario's text, changed no more than it must be to ask another question.

use toml_edit::{Decor, DocumentMut, Item, TableLike};

use crate::diagnostic::Source;
use crate::request::{Key, Request};
use crate::text::names::same;

/// None if `text` is no scenario.
pub fn scenario(text: &str, request: &Request) -> Option<String> {
    let former = Request::from_file(&Source::new("", text));
    // Its values lie in the text as it was read, with its slips mended.
    let mended = &Key::all().find_map(|key| former.get(key))?.span.source.text;
    let [mut written, before, after] =
        [&**mended, &former.to_file(), &request.to_file()].map(|text| text.parse::<DocumentMut>().ok());
    let (written, mut orphans) = (written.as_mut()?, String::new());
    amend(written.as_table_mut(), before?.as_table(), after?.as_table(), &mut orphans);
    Some(orphans + &written.to_string())
}

/// Makes in `written` the changes from `before` to `after`. The comments of what goes become `orphans`.
fn amend(written: &mut dyn TableLike, before: &dyn TableLike, after: &dyn TableLike, orphans: &mut String) {
    let names: Vec<_> = written.iter().map(|(name, _)| name.to_owned()).collect();
    for name in &names {
        let Some((key, item)) = written.get_key_value_mut(name) else { continue };
        let [old, new] = [before, after].map(|table| table.iter().find(|it| same(it.0, name)).map(|it| it.1));
        match (old, new) {
            (_, None) => {
                *orphans += &(comments(key.leaf_decor()) + &comments_within(item));
                written.remove(name);
            }
            (Some(old), Some(new)) if old.to_string() == new.to_string() => {}
            (old, Some(new)) => {
                let tables = old.and_then(Item::as_table_like).zip(new.as_table_like());
                if let Some((table, (old, new))) = item.as_table_like_mut().zip(tables) {
                    amend(table, old, new, orphans);
                } else if let Some((value, new)) = item.as_value_mut().zip(new.as_value()) {
                    let decor = std::mem::replace(value, new.clone()).decor().clone();
                    *value.decor_mut() = decor;
                } else {
                    *item = unplaced(new);
                }
            }
        }
    }
    for (name, item) in after.iter().filter(|new| names.iter().all(|name| !same(name, new.0))) {
        written.insert(name, unplaced(item));
    }
}

/// A table remembers its place in the text that it came from, and would take that place in another.
fn unplaced(item: &Item) -> Item {
    match item {
        Item::Table(table) => Item::Table(table.iter().map(|(name, item)| (name, item.clone())).collect()),
        _ => item.clone(),
    }
}

fn comments_within(item: &Item) -> String {
    match item {
        Item::Value(value) => comments(value.decor()),
        Item::Table(table) => {
            let keys = table.iter().filter_map(|(name, _)| table.get_key_value(name));
            keys.fold(comments(table.decor()), |all, (key, item)| {
                all + &comments(key.leaf_decor()) + &comments_within(item)
            })
        }
        _ => String::new(),
    }
}

fn comments(decor: &Decor) -> String {
    let around = [decor.prefix(), decor.suffix()].into_iter().filter_map(|text| text?.as_str());
    let lines = around.flat_map(str::lines).filter(|line| line.contains('#'));
    lines.map(|line| line.trim().to_owned() + "\n").collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_differs_is_written_anew() {
        let text = "# Mine\nEvent = 'resist' # why\ntrials = 1_000 # few\nraw = yes\n\n[params]\n# Level\nxl = 5 # low\nmr = [\n  1, # one\n  2,\n]\n";
        let request = Request::from_link("#event=resist&game=3.6&raw=yes&xl=9&mr=1,2&claim.resisted=5%25");
        let amended = "# few\n# Mine\nEvent = 'resist' # why\nraw = \"yes\"\ngame = \"3.6\"\n\n[params]\n# Level\nxl = 9 # low\nmr = [\n  1, # one\n  2,\n]\n\n[claims]\nresisted = \"5%\"\n";
        assert_eq!(scenario(text, &request).unwrap(), amended);
    }
}
