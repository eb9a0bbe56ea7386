//! Symmetric systems of linear equations, by conjugate gradients.

/// The `x` for which `times(x)` is `force`. `times` multiplies by a matrix that is symmetric and
/// has no negative eigenvalue, and whose `diagonal` is positive.
pub fn solve_symmetric(
    times: impl Fn(&[f64]) -> Vec<f64>,
    diagonal: &[f64],
    mut force: Vec<f64>,
) -> Vec<f64> {
    let mut moved = vec![0.0; force.len()];
    let mut direction = moved.clone();
    let (mut last_strain, mut enough) = (f64::INFINITY, 1e-12_f64);
    for _ in 0..force.len() {
        let mut next: Vec<f64> = force.iter().zip(diagonal).map(|(f, s)| f / s).collect();
        let strain = dot(&next, &force);
        add_scaled(&mut next, &direction, strain / last_strain);
        let pull = times(&next);
        let curvature = dot(&next, &pull);
        if strain <= enough || curvature <= 0.0 {
            break;
        }
        add_scaled(&mut moved, &next, strain / curvature);
        add_scaled(&mut force, &pull, -strain / curvature);
        (direction, last_strain, enough) = (next, strain, enough.max(strain * 1e-10));
    }
    moved
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub fn add_scaled(sum: &mut [f64], term: &[f64], scale: f64) {
    sum.iter_mut().zip(term).for_each(|(sum, term)| *sum += scale * term);
}
