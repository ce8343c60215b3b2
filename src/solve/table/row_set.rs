//! Rows of numbers, each kept once and known by its position.
//!
//! The states of a rule mostly fill a good part of a box. While they do, a row's position is found in
//! an array, where neighbours lie together. That is several times as quick as hashing.

use hashbrown::HashTable;

/// A box may have so many cells, and so many more for each row.
const SMALL_BOX: u64 = 1 << 16;
const CELLS_FOR_A_ROW: u64 = 12;

#[derive(Clone, Debug)]
pub struct RowSet {
    width: usize,
    len: usize,
    cells: Vec<i32>,
    index: Index,
    /// How many rows have been entered, in all, for a change of index.
    moved: usize,
}

#[derive(Clone, Debug)]
enum Index {
    /// The least value and the count of values of each column; and each cell's position plus 1, or 0.
    Boxed(Vec<(i32, u32)>, Vec<u32>),
    Hashed(HashTable<u32>),
}

impl RowSet {
    pub fn new(width: usize) -> Self {
        Self { width, len: 0, cells: Vec::new(), index: Index::Hashed(HashTable::new()), moved: 0 }
    }

    #[inline(always)]
    pub fn row(&self, at: usize) -> &[i32] {
        &self.cells[at * self.width..][..self.width]
    }

    /// The row's position, and whether it is new.
    #[inline(always)]
    pub fn insert(&mut self, row: &[i32]) -> (usize, bool) {
        let found = match &self.index {
            Index::Boxed(sides, positions) => {
                cell(sides, row).and_then(|cell| positions[cell].checked_sub(1))
            }
            Index::Hashed(table) => table
                .find(hash(row), |&at| self.row(at as usize).iter().zip(row).all(|(a, b)| a == b))
                .copied(),
        };
        found.map_or_else(|| (self.add(row), true), |at| (at as usize, false))
    }

    fn add(&mut self, row: &[i32]) -> usize {
        self.cells.extend_from_slice(row);
        self.len += 1;
        if !self.enter(self.len - 1) || matches!(self.index, Index::Hashed(_)) && self.len.is_power_of_two() {
            self.index =
                self.fitting_box().unwrap_or_else(|| Index::Hashed(HashTable::with_capacity(2 * self.len)));
            self.moved += self.len;
            (0..self.len).for_each(|at| _ = self.enter(at));
        }
        self.len - 1
    }

    /// Says whether the index has a place for the row.
    fn enter(&mut self, at: usize) -> bool {
        let row = |at: usize| &self.cells[at * self.width..][..self.width];
        match &mut self.index {
            Index::Boxed(sides, positions) => {
                cell(sides, row(at)).map(|cell| positions[cell] = at as u32 + 1).is_some()
            }
            Index::Hashed(table) => {
                table.insert_unique(hash(row(at)), at as u32, |&at| hash(row(at as usize)));
                true
            }
        }
    }

    /// An empty box for the rows, if one is small enough and they have not been moved too often. It
    /// has room to spare on each side that has just been passed.
    fn fitting_box(&self) -> Option<Index> {
        let (mut sides, mut size) = (Vec::new(), 1_u64);
        for column in 0..self.width {
            let values = self.cells[column..].iter().step_by(self.width).map(|&value| i64::from(value));
            let (mut low, mut high) = (values.clone().min()?, values.max()?);
            if let Index::Boxed(old, _) = &self.index {
                let (least, spare) = (i64::from(old[column].0), (high - low) / 2);
                let most = least + i64::from(old[column].1) - 1;
                (low, high) = (
                    if low < least { low - spare } else { least },
                    if high > most { high + spare } else { most },
                );
            }
            sides.push((
                i32::try_from(low).ok()?,
                u32::try_from(high - low + 1).ok().filter(|_| high <= i32::MAX.into())?,
            ));
            size = size.checked_mul((high - low + 1) as u64)?;
        }
        let is_worthwhile =
            size <= SMALL_BOX + CELLS_FOR_A_ROW * self.len as u64 && self.moved <= 1000 + 20 * self.len;
        is_worthwhile.then(|| Index::Boxed(sides, vec![0; size as usize]))
    }

    pub fn bytes(&self) -> usize {
        let index = if let Index::Boxed(_, positions) = &self.index { positions.len() } else { 3 * self.len };
        4 * (self.cells.len() + index)
    }
}

#[inline(always)]
fn cell(sides: &[(i32, u32)], row: &[i32]) -> Option<usize> {
    let mut cell = 0;
    for (&(least, count), value) in sides.iter().zip(row) {
        let place = value.wrapping_sub(least) as u32;
        if place >= count {
            return None;
        }
        cell = cell * count as usize + place as usize;
    }
    Some(cell)
}

#[inline(always)]
fn hash(row: &[i32]) -> u64 {
    let mix = |hash: u64, &cell: &i32| hash.wrapping_add(cell as u64).wrapping_mul(0xf135_7aea_2e62_a9c5);
    row.iter().fold(0, mix).rotate_left(26)
}

#[cfg(test)]
mod tests {
    use indexmap::IndexSet;

    use super::*;

    #[test]
    fn rows_keep_their_positions_whether_they_lie_close_or_far_apart() {
        for spread in [1, 3, 1000, 20_000_000] {
            let (mut rows, mut plain) = (RowSet::new(2), IndexSet::new());
            for step in 0..20_000_i32 {
                let row =
                    [(step * 7 % 101 - 50) * spread, if step == 15_000 { i32::MIN } else { -step / 150 }];
                assert_eq!(rows.insert(&row), plain.insert_full(row));
            }
            assert!(plain.iter().enumerate().all(|(at, row)| rows.row(at) == row));
        }
    }
}
