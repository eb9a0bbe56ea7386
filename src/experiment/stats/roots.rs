//! Finding where a monotonic function crosses a level.

/// The point between `low` and `high` at which `below` stops being true.
pub fn bisect(mut low: f64, mut high: f64, below: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..f64::MANTISSA_DIGITS {
        let middle = low.midpoint(high);
        if below(middle) { low = middle } else { high = middle }
    }
    low.midpoint(high)
}
