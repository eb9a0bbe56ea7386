//! In code that is compiled for gradients, a float that depends on a weight is a *handle*: a NaN
//! whose low bits number that weight, or the step that made the float. Handles pass through
//! variables, arrays and calls as any float does, and only arithmetic looks inside them.

/// The high half of every handle. No arithmetic gives a NaN with it.
const MARK: u64 = 0x7ffc_0000;

/// Weights are numbered first, and then a call's steps.
pub fn handle(number: usize) -> f64 {
    f64::from_bits(MARK << 32 | number as u64)
}

#[inline(always)]
pub fn number_of(x: f64) -> Option<u32> {
    (x.to_bits() >> 32 == MARK).then_some(x.to_bits() as u32)
}
