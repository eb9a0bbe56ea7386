//! Each kernel against the plain formulas, in floats.

use plylab_common::limits;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

const DARK_8X8: &[u64] = &[0x55aa_55aa_55aa_55aa];
const FULL_16X9: &[u64] = &[u64::MAX, u64::MAX, 0xffff];

fn all_kernels() -> [Kernels; 2] {
    [Kernels::PORTABLE, Kernels::fastest()]
}

/// A table of random weights, which are 256ths already.
struct Weights {
    numbers: Vec<f32>,
    columns: usize,
    matrix: Matrix,
}

impl Weights {
    fn random(rng: &mut ChaCha8Rng, rows: usize, columns: usize, spread: f32) -> Self {
        let number = |_| (256.0 * rng.random_range(-spread..=spread)).round() / 256.0;
        let numbers: Vec<f32> = (0..rows * columns).map(number).collect();
        Self { matrix: Matrix::new(&numbers, columns).unwrap(), numbers, columns }
    }

    fn rows(&self) -> Rows<'_> {
        self.matrix.rows(0, self.numbers.len() / self.columns)
    }

    fn row(&self, row: usize) -> impl Iterator<Item = f64> {
        self.numbers[row * self.columns..][..self.columns].iter().map(|&weight| weight.into())
    }
}

/// The place among the playable squares, set after set, of each square that is held.
fn held(sets: Sets<'_>) -> Vec<usize> {
    let words = sets.words.iter().zip(sets.playable.iter().cycle());
    let squares = words.flat_map(|(word, playable)| {
        (0..64).filter(move |bit| playable >> bit & 1 == 1).map(move |bit| word >> bit & 1 == 1)
    });
    squares.enumerate().filter(|&(_, is_held)| is_held).map(|(row, _)| row).collect()
}

fn plain_sum(sets: Sets<'_>, table: &Weights, bias: &Weights) -> Vec<f64> {
    let add = |sums: Vec<f64>, row| sums.iter().zip(table.row(row)).map(|(a, b)| a + b).collect();
    held(sets).into_iter().fold(bias.row(0).collect(), add)
}

fn plain_clip(units: &[f64]) -> Vec<f64> {
    units.iter().map(|unit| (256.0 * unit.clamp(0.0, 1.0)).round() / 256.0).collect()
}

fn plain_dense(input: &[f64], table: &Weights, bias: &Weights) -> Vec<f64> {
    let product = |row| table.row(row).zip(input).map(|(weight, unit)| weight * unit).sum::<f64>();
    bias.row(0).enumerate().map(|(row, bias)| bias + product(row)).collect()
}

fn assert_units(layer: &Layer, expected: &[f64]) {
    let places = || 0..layer.units();
    assert_eq!(places().map(|place| layer.unit(place)).collect::<Vec<_>>(), expected);
    let clipped: Vec<_> = places().map(|place| layer.clipped_unit(place)).collect();
    assert_eq!(clipped, plain_clip(expected));
}

#[test]
fn a_layer_that_is_used_again_and_again_gives_what_the_formulas_give() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let [mut first, mut second] = [(); 2].map(|()| Layer::default());
    // The largest spreads pass 16 bits in some positions and not in others.
    let shapes = [(1, 1, 0.3), (17, 7, 16.0), (32, 8, 0.3), (256, 33, 0.2), (500, 16, 3.0)];
    for (playable, kernels) in [DARK_8X8, FULL_16X9].into_iter().flat_map(with_all_kernels) {
        let squares = playable.iter().map(|word| word.count_ones() as usize).sum::<usize>();
        for (units, outputs, spread) in shapes {
            let mut table = |rows, columns| Weights::random(&mut rng, rows, columns, spread);
            let (input, biases) = (table(3 * squares, units), [table(1, units), table(1, units)]);
            let (hidden, hidden_bias) = (table(outputs, units), table(1, outputs));
            let mut words = vec![0; 3 * playable.len()];
            for turn in 0..60 {
                for _ in 0..rng.random_range(0..6) {
                    let word = rng.random_range(0..words.len());
                    words[word] ^= 1 << rng.random_range(0..64) & playable[word % playable.len()];
                }
                if turn % 25 == 24 {
                    words[1..].fill(0);
                }
                let (sets, bias) = (Sets { playable, words: &words }, &biases[turn / 40]);
                first.sum_rows(kernels, sets, input.rows(), Some(bias.rows()), turn % 3 / 2);
                let sums = plain_sum(sets, &input, bias);
                assert_units(&first, &sums);
                second.dense(kernels, &first, hidden.rows(), Some(hidden_bias.rows()));
                assert_units(&second, &plain_dense(&plain_clip(&sums), &hidden, &hidden_bias));
            }
        }
    }
}

fn with_all_kernels(playable: &[u64]) -> [(&[u64], Kernels); 2] {
    all_kernels().map(|kernels| (playable, kernels))
}

#[test]
fn the_widest_layer_with_the_largest_weights_does_not_overflow() {
    let (units, most) = (limits::LAYER_UNITS, limits::LAYER_WEIGHT);
    let matrix = Matrix::new(&vec![most; 32 * units], units).unwrap();
    let bias = Matrix::new(&[most; 9], 9).unwrap();
    for kernels in all_kernels() {
        let [mut first, mut second] = [(); 2].map(|()| Layer::default());
        let sets = Sets { playable: DARK_8X8, words: DARK_8X8 };
        first.sum_rows(kernels, sets, matrix.rows(0, 32), None, 0);
        assert_eq!(first.unit(units - 1), 32.0 * f64::from(most));
        second.dense(kernels, &first, matrix.rows(3 * units, 9), Some(bias.rows(0, 1)));
        assert_units(&second, &[(units + 1) as f64 * f64::from(most); 9]);
    }
}

#[test]
fn weights_are_rounded_to_the_nearest_256th_and_must_be_in_range() {
    let matrix = Matrix::new(&[0.0019, 0.002, -0.002, -16.0, 0.3], 5).unwrap();
    assert_eq!(matrix.rows(0, 1).row(0), [0, 1, -1, -4096, 77]);
    assert_eq!(Matrix::new(&[1.0, -16.5], 1).err(), Some(OutOfRange(-16.5)));
    assert!(Matrix::new(&[f32::NAN], 1).is_err());
}

#[test]
fn gradients_follow_the_chain_rule_and_are_the_same_bits_from_every_kernel() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let (units, outputs) = (45, 11);
    let mut table = |rows, columns| Weights::random(&mut rng, rows, columns, 0.4);
    let (input, bias, hidden) = (table(64, units), table(1, units), table(outputs, units));
    let sets = Sets { playable: DARK_8X8, words: &[0x00aa_1402, 0x5582_0100 << 32] };
    let slopes: Vec<f32> = (0..outputs).map(|_| rng.random_range(-1.0..1.0)).collect();
    let [portable, fastest] = all_kernels().map(|kernels| {
        let [mut first, mut second] = [(); 2].map(|()| Layer::default());
        first.sum_rows(kernels, sets, input.rows(), Some(bias.rows()), 0);
        second.dense(kernels, &first, hidden.rows(), None);
        let [mut earlier, mut later] = [(); 2].map(|()| LayerGradient::default());
        earlier.reset(&first);
        later.reset(&second);
        slopes.iter().enumerate().for_each(|(place, &slope)| later.add_at_unit(place, slope));
        let mut found = [&hidden, &bias, &input].map(|table| vec![0.0; table.numbers.len()]);
        later.pass_to_weights(kernels, &first, &mut found[0]);
        later.pass_to_input(kernels, hidden.rows(), &first, &mut earlier);
        earlier.pass_to_bias(&mut found[1]);
        earlier.pass_to_rows(kernels, sets, &mut found[2]);
        found
    });
    assert_eq!(portable, fastest);

    let clipped = plain_clip(&plain_sum(sets, &input, &bias));
    let is_active = |unit: usize| 0.0 < clipped[unit] && clipped[unit] < 1.0;
    assert!((5..units - 5).contains(&(0..units).filter(|&unit| is_active(unit)).count()));
    let of_unit = |unit: usize| {
        let through = |output: usize| slopes[output] * hidden.numbers[output * units + unit];
        if is_active(unit) { (0..outputs).map(through).sum() } else { 0.0 }
    };
    let of_hidden = |place: usize| slopes[place / units] * clipped[place % units] as f32;
    let rows = held(sets);
    let of_input =
        |place: usize| if rows.contains(&(place / units)) { of_unit(place % units) } else { 0.0 };
    let expected: [&dyn Fn(usize) -> f32; 3] = [&of_hidden, &of_unit, &of_input];
    for (found, expected) in fastest.iter().zip(expected) {
        for (place, found) in found.iter().enumerate() {
            assert!((found - expected(place)).abs() < 1e-5, "{place}: {found}");
        }
    }
}
