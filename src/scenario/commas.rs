//! Lists such as `1,200`, whose commas could as well group thousands.

use crate::diagnostic::Result;
use crate::request::{Item, Request, Value};
use crate::text::names::Name;
use crate::text::numbers::{has_leading_zero, is_series, without_thousands};

/// Refuses a parameter's list if someone could well have meant fewer, larger numbers.
pub fn check(name: &Name, item: &Item, request: &Request, is_taken: impl Fn(&str) -> bool) -> Result<()> {
    let Value::List(items) = &item.value else { return Ok(()) };
    let parts: Vec<&str> = items.iter().filter_map(|item| item.text().ok()).collect();
    let typed = item.span.text().trim_matches(['[', ']', ' ']);
    // Nobody takes the series `50,100,200` for fifty million.
    let numbers: Vec<i64> = parts.iter().filter_map(|part| part.split("..").next()?.parse().ok()).collect();
    let joined = if parts.iter().any(|part| has_leading_zero(part)) {
        without_thousands(&parts.join(","))
    } else if (request.is_ambiguous(&name.key) || typed.contains(", ")) && !is_series(&numbers) {
        // In brackets a comma parts values, unless only some of the commas have a space after them.
        without_thousands(typed)
    } else {
        return Ok(());
    };
    let larger: Vec<&str> = joined.split(',').map(str::trim).collect();
    if larger.len() == parts.len() || !larger.iter().all(|text| is_taken(text)) {
        return Ok(());
    }
    let (name, apart) = (&name.text, parts.join(", "));
    let larger = if let [one] = larger[..] { one.to_owned() } else { format!("[{}]", larger.join(", ")) };
    Err(item
        .span
        .error(format!("{name}: a comma here may mark thousands, or may stand between values"))
        .help(format!("if it marks thousands, write {larger}"))
        .help(format!("for {} values, write [{apart}], in quotes on a command line", parts.len())))
}
