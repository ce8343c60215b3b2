//! Weighted sets of states, stored a variable at a time.

mod column;
mod groups;
mod matrix;
mod row_set;
mod spread;
mod states;

pub use column::Column;
pub use groups::Groups;
pub use row_set::RowSet;
pub use spread::{Change, Ends, spread};
pub use states::{Buffer, States};
