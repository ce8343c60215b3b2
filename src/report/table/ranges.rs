//! Neighbouring rows that read the same, merged into one row for a range.

use itertools::Itertools;

use super::Row;
use crate::report::axes::Place;

/// Whether a place may merge with its neighbours, given which key it is of.
type MayMerge<'m> = &'m dyn Fn(usize, &Place) -> bool;

/// Rows that are named keep a line each, where a reader will look for them.
pub fn in_order(_: usize, place: &Place) -> bool {
    place.position.is_some()
}

/// Merges along the last key first, so that whole blocks of rows can then merge along the earlier ones.
pub fn merged(rows: Vec<Row>, may_merge: MayMerge) -> Vec<Row> {
    merged_from(0, rows, may_merge)
}

fn merged_from(level: usize, rows: Vec<Row>, may_merge: MayMerge) -> Vec<Row> {
    if rows.first().is_none_or(|row| level == row.places.len()) {
        return rows;
    }
    let mut runs: Vec<(Vec<Place>, Vec<Row>)> = Vec::new();
    for (place, block) in &rows.into_iter().chunk_by(|row| row.places[level].clone()) {
        let block = merged_from(level + 1, block.collect(), may_merge);
        let joins = |start: &Place, rows: &[Row]| {
            may_merge(level, start) && may_merge(level, &place) && alike(level, rows, &block)
        };
        match runs.last_mut() {
            Some((places, first)) if joins(&places[0], first) => places.push(place),
            _ => runs.push((vec![place], block)),
        }
    }
    let relabelled = |(places, mut block): (Vec<Place>, Vec<Row>)| {
        let text = range(&places);
        block.iter_mut().for_each(|row| row.places[level].text.clone_from(&text));
        block
    };
    runs.into_iter().flat_map(relabelled).collect()
}

fn alike(level: usize, a: &[Row], b: &[Row]) -> bool {
    let same = |(a, b): (&Row, &Row)| {
        a.places[level + 1..] == b.places[level + 1..]
            && a.cells.iter().zip(&b.cells).all(|(a, b)| a.text == b.text)
    };
    a.len() == b.len() && a.iter().zip(b).all(same)
}

/// A range names no value that was not worked out: "1 to 3, 8", or "0 to 50 in steps of 10".
pub fn range(places: &[Place]) -> String {
    let step = |a: &Place, b: &Place| b.position.unwrap_or(0) - a.position.unwrap_or(0);
    let ends = |run: &[Place]| match run {
        [first, .., last] => format!("{} to {}", first.text, last.text),
        _ => run[0].text.clone(),
    };
    match places {
        [first, second, _, _, ..]
            if let size @ 2.. = step(first, second).abs()
                && places.iter().tuple_windows().map(|(a, b)| step(a, b)).all_equal() =>
        {
            format!("{} in steps of {size}", ends(places))
        }
        _ => places.chunk_by(|a, b| step(a, b).abs() == 1).map(ends).join(", "),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::table::Cell;

    fn merge(keys: impl Iterator<Item = Vec<i32>>, figure: impl Fn(&[i32]) -> i32) -> Vec<String> {
        let row = |keys: Vec<i32>| {
            let cell = Cell::text(figure(&keys).to_string());
            Row::new(keys.into_iter().map(Place::number).collect(), vec![cell])
        };
        merged(keys.map(row).collect(), &in_order).iter().map(|row| row.texts().join(" | ")).collect()
    }

    #[test]
    fn blocks_merge_as_rows_do() {
        let grid = (1..=3).flat_map(|a| (-2..=1).map(move |b| vec![a, b]));
        assert_eq!(
            merge(grid, |keys| keys[0] / 2 + i32::from(keys[1] > 0)),
            ["1 | -2 to 0 | 0", "1 | 1 | 1", "2 to 3 | -2 to 0 | 1", "2 to 3 | 1 | 2"]
        );
    }

    #[test]
    fn a_range_names_only_the_values_that_were_worked_out() {
        let flat = |values: &[i32]| merge(values.iter().map(|&value| vec![value]), |_| 0);
        assert_eq!(flat(&[1, 2, 3, 8]), ["1 to 3, 8 | 0"]);
        assert_eq!(flat(&[0, 10, 20, 30]), ["0 to 30 in steps of 10 | 0"]);
    }
}
