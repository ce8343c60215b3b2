//! Rows of numbers, each kept once and known by its position.

use hashbrown::HashTable;

#[derive(Clone, Debug)]
pub struct RowSet {
    width: usize,
    cells: Vec<i32>,
    positions: HashTable<u32>,
}

impl RowSet {
    pub fn new(width: usize) -> Self {
        Self { width, cells: Vec::new(), positions: HashTable::new() }
    }

    #[inline(always)]
    pub fn row(&self, at: usize) -> &[i32] {
        &self.cells[at * self.width..][..self.width]
    }

    /// The row's position, and whether it is new.
    #[inline(always)]
    pub fn insert(&mut self, row: &[i32]) -> (usize, bool) {
        let row_at = |at: &u32| &self.cells[*at as usize * self.width..][..self.width];
        if let Some(&at) =
            self.positions.find(hash(row), |at| row_at(at).iter().zip(row).all(|(a, b)| a == b))
        {
            return (at as usize, false);
        }
        let at = self.positions.len();
        self.positions.insert_unique(hash(row), at as u32, |at| hash(row_at(at)));
        self.cells.extend_from_slice(row);
        (at, true)
    }

    pub fn bytes(&self) -> usize {
        4 * (self.cells.len() + 3 * self.positions.len())
    }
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
