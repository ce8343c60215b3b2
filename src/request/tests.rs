use serde_json::{Value as Json, json};

use super::*;
use crate::diagnostic::{Source, Span};

/// The request in the shape of a scenario file, with every value as text.
fn json(request: &Request) -> Json {
    fn of(item: &Item) -> Json {
        match &item.value {
            Value::Text(text) => json!(text),
            Value::List(items) => items.iter().map(of).collect(),
            Value::Table(entries) => {
                entries.iter().map(|(name, item)| (name.text.clone(), of(item))).collect()
            }
        }
    }
    assert!(request.errors().is_empty(), "{:?}", request.errors());
    request.entries.iter().map(|(key, item)| (key.name(), of(item))).collect()
}

fn from_json(scenario: &Json) -> Request {
    Request::from_file(&Source::new("test", toml::to_string(scenario).unwrap()))
}

/// The request as it comes back from each form that it can be written in.
fn in_every_form(request: &Request) -> [Request; 4] {
    [
        Request::from_file(&Source::new("saved", request.to_file())),
        Request::from_line(request.to_line().strip_prefix("luckstone ask ").unwrap()),
        Request::from_link(&request.to_link().unwrap()),
        Request::from_form(&request.to_form()),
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
    assert_eq!(link.to_link().unwrap(), "#begin&event=throne&game=3.6&luck=0&end");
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
        for back in in_every_form(&from_json(&form)) {
            assert_eq!(json(&back), form);
        }
    }
}

#[test]
fn an_error_finds_its_field() {
    let request = Request::from_form(&Request::from_link("#expr=rnd(n)&given=value>2&m=1&n=4,x").to_form());
    let field = |place: &Span| request.field_of(&place.error("wrong"));
    assert_eq!(field(&request.get(Key::Given).unwrap().span), Some(FieldName::new(Key::Given, None)));
    let (name, values) = &request.get(Key::Params).unwrap().table().unwrap()[1];
    for place in [&name.span, &values.each().unwrap()[1].span] {
        assert_eq!(field(place), Some(FieldName::new(Key::Params, Some("n"))));
    }
    assert_eq!(field(&Source::new("my.rules", "x").span(0..1)), None);
}

#[test]
fn a_link_carries_its_files_to_the_letter() {
    let mut request = Request::from_link("#event=mine&rules=my%20own.rules");
    request.carry([("my own.rules".to_owned(), "  ## 5% & ä = #1+\n".to_owned())]);
    let back = Request::from_link(&request.to_link().unwrap());
    assert_eq!((json(&back), back.carried()), (json(&request), request.carried()));

    request.carry([("log.csv".to_owned(), "1\n".repeat(200_000))]);
    assert!(request.to_link().unwrap_err().message().contains("too long"));
}

#[test]
fn a_link_that_is_cut_anywhere_says_so() {
    let mut request = Request::from_link("#expr=1d6+luck&luck=-13..-1&observed=log.csv");
    request.carry([("log.csv".to_owned(), "value\n1\n2\n".to_owned())]);
    let link = request.to_link().unwrap();
    assert!(link.contains("&luck=-13..%2D1&"), "{link}");
    for length in 2..link.len() {
        let cut = Request::from_link(&link[..length]);
        assert!(cut.errors()[0].one_line().contains("copy it again"), "{}", &link[..length]);
    }
    assert_eq!(json(&Request::from_link(&format!("{link})."))), json(&request));
    assert_eq!(json(&Request::from_link(&format!("{link}&end=3")))["params"]["end"], "3");
}

#[test]
fn a_broken_link_says_what_is_wrong() {
    for (link, message) in [
        ("#event=throne&luck".to_owned(), "expected NAME=VALUE"),
        ("#event=throne&title=%FF".to_owned(), "damaged"),
        ("#luck=0".to_owned(), "neither an `event`"),
        (format!("#event=throne{}", "&luck=0".repeat(5000)), "more than 1000 parts"),
        (format!("#event=throne&title={}", "x".repeat(600_000)), "too long"),
    ] {
        assert!(Request::from_link(&link).errors()[0].message().contains(message), "{link}");
    }
}
