//! Symmetric systems of linear equations, by conjugate gradients.

/// Solves for the `x` for which `times(x)` is `target`. `times` multiplies by a matrix that is symmetric and
/// has no negative eigenvalue, and whose `diagonal` is positive.
pub fn solve_symmetric(
    times: impl Fn(&[f64]) -> Vec<f64>,
    diagonal: &[f64],
    target: Vec<f64>,
) -> Vec<f64> {
    let (mut solution, mut residual) = (vec![0.0; target.len()], target);
    let mut direction = solution.clone();
    let (mut last_error, mut tolerance) = (f64::INFINITY, 1e-12_f64);
    for _ in 0..residual.len() {
        let mut next: Vec<f64> = residual.iter().zip(diagonal).map(|(r, d)| r / d).collect();
        let error = dot(&next, &residual);
        add_scaled(&mut next, &direction, error / last_error);
        let product = times(&next);
        let curvature = dot(&next, &product);
        if error <= tolerance || curvature <= 0.0 {
            break;
        }
        add_scaled(&mut solution, &next, error / curvature);
        add_scaled(&mut residual, &product, -error / curvature);
        (direction, last_error, tolerance) = (next, error, tolerance.max(error * 1e-10));
    }
    solution
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub fn add_scaled(sum: &mut [f64], term: &[f64], scale: f64) {
    sum.iter_mut().zip(term).for_each(|(sum, term)| *sum += scale * term);
}
