//! Work over wall time, and how it varies between rounds.

/// Positions visited, and the wall time that they took.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Work {
    /// Positions, or for perft the lines counted.
    pub positions: f64,
    /// Wall seconds.
    pub seconds: f64,
}

/// The median and the range of one figure over the rounds, of which there must be some.
pub fn spread(figures: impl IntoIterator<Item = f64>) -> String {
    let mut sorted: Vec<f64> = figures.into_iter().collect();
    sorted.sort_by(f64::total_cmp);
    let last = sorted.len() - 1;
    let median = sorted[last / 2].midpoint(sorted[last.div_ceil(2)]);
    format!("{median:.2} ({:.2} to {:.2})", sorted[0], sorted[last])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_of_an_even_count_lies_between_the_middle_two() {
        assert_eq!(spread([9.0, 1.0, 2.0]), "2.00 (1.00 to 9.00)");
        assert_eq!(spread([9.0, 1.0, 3.0, 2.0]), "2.50 (1.00 to 9.00)");
    }
}
