use serde_json::{Value as Json, json};

use super::*;
use crate::diagnostic::Source;

fn json(request: &Request) -> Json {
    assert!(request.errors().is_empty(), "{:?}", request.errors());
    serde_json::to_value(request).unwrap()
}

fn from_form(form: &Json) -> Request {
    serde_json::from_value(form.clone()).unwrap()
}

/// The request as it comes back from each form that it can be written in.
fn in_every_form(request: &Request) -> [Request; 4] {
    [
        Request::from_file(&Source::new("saved", request.to_file())),
        Request::from_line(request.to_line().strip_prefix("luckstone ask ").unwrap()),
        Request::from_link(&request.to_link()),
        from_form(&json(request)),
    ]
}

#[test]
fn the_table_of_keys_is_in_their_order() {
    assert!(Key::all().enumerate().all(|(at, key)| key as usize == at));
}

#[test]
fn a_link_is_in_the_words_of_ask() {
    let link = Request::from_link("https://example.org/odds/#event=throne&game=3.6&luck=0");
    assert_eq!(json(&link), json!({ "event": "throne", "game": "3.6", "params": { "luck": "0" } }));
    assert_eq!(link.to_link(), "#event=throne&game=3.6&luck=0");
    assert_eq!(link.to_line(), "luckstone ask throne game=3.6 luck=0");
    assert_eq!(link.to_file(), "event = \"throne\"\ngame = \"3.6\"\n\n[params]\nluck = 0\n");
    assert_eq!(json(&Request::from_link("#expr=1d6+2"))["expr"], "1d6+2");
}

#[test]
fn every_form_gives_back_what_was_written_in_it() {
    for form in [
        json!({ "expr": "luck", "title": "50% & \"more\" #1, isn't it? $HOME", "raw": "true" }),
        json!({ "event": "roll2", "rules": ["a, b.rules", "c\\d.rules"], "only": ["x", "y, z"] }),
        json!({ "expr": "-1d6 + seed", "seed": "18446744073709551615", "params": { "seed": "1,500" } }),
        json!({ "event": "e", "params": { "n": ["1", "000"], "m": ["Kop, the", "it's"], "pivot": "*" } }),
        json!({
            "event": "resist", "game": ["3.6", "5.0"], "until": "!resisted && x == \"wish\"", "max_tries": "6",
            "outcomes": { "low": "min(damage, 2) <= 1" }, "claims": { "low": "7.5%" }, "precision": "1%",
            "baseline": { "game": "3.6" }, "pivot": { "rows": ["xl", "game"], "style": "1 in N" },
        }),
    ] {
        for back in in_every_form(&from_form(&form)) {
            assert_eq!(json(&back), form);
        }
    }
}

#[test]
fn an_error_finds_its_field_in_every_form() {
    let request =
        from_form(&json!({ "expr": "rnd(n)", "given": "value > limit", "params": { "n": ["4", "x"] } }));
    for request in in_every_form(&request) {
        let field = |place: &Span| request.field_of(&place.error("wrong")).map(|field| json!(field));
        let given = request.get(Key::Given).unwrap().code().unwrap();
        assert_eq!(
            field(&given.source.span(given.start + 8..given.end)),
            Some(json!({ "key": "given", "entry": null, "bytes": { "start": 8, "end": 13 } }))
        );
        let second = &request.get(Key::Params).unwrap().table().unwrap()[0].1.each().unwrap()[1];
        assert_eq!(field(&second.span), Some(json!({ "key": "params", "entry": "n", "bytes": null })));
        assert_eq!(field(&Source::new("my.rules", "x").span(0..1)), None);
    }
}

#[test]
fn a_broken_link_says_what_is_wrong() {
    for (link, message) in [
        ("#event=throne&luck".to_owned(), "expected NAME=VALUE"),
        ("#event=throne&title=%FF".to_owned(), "damaged"),
        ("#luck=0".to_owned(), "neither an `event`"),
        (format!("#event=throne{}", "&luck=0".repeat(5000)), "more than 1000 parts"),
    ] {
        assert!(Request::from_link(&link).errors()[0].message().contains(message), "{link}");
    }
}
