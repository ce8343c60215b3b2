//! Drives the library, for the tests of rules.

use luckstone::{Point, Scenario};

/// The points of a scenario; or its error, or else that of the first point to fail.
pub fn points(scenario: &str, files: &[(&str, &str)]) -> Result<Vec<Point>, String> {
    let points = Scenario::parse_with_files(scenario, files).and_then(|scenario| scenario.run());
    let points = points.map_err(|error| error.to_string())?;
    points.iter().find_map(Point::error).map(ToString::to_string).map_or(Ok(points), Err)
}
