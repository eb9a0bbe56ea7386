//! `Op::Digits`, for a region that is not known until the code runs.

pub type DigitsCode = extern "C" fn(u64, u64, i64) -> i64;

/// For each base from 2 to 5, what each byte is worth when its bits are read as digits.
const BYTES: [[i64; 256]; 4] = {
    let (mut table, mut place) = ([[0; 256]; 4], 0);
    while place < 4 * 256 {
        let (row, byte) = (place / 256, place % 256);
        table[row][byte] = (row as i64 + 2) * table[row][byte / 2] + byte as i64 % 2;
        place += 1;
    }
    table
};

/// The quickest way on this processor.
pub fn digits_code() -> DigitsCode {
    #[cfg(target_arch = "x86_64")]
    if has_fast_pext() {
        return with_pext;
    }
    portable
}

/// Reads packed bits as digits.
fn in_base(mut packed: u64, base: i64) -> i64 {
    let (mut sum, mut unit) = (0_i64, 1_i64);
    while packed != 0 {
        sum = sum.wrapping_add(unit.wrapping_mul(BYTES[base as usize - 2][packed as usize % 256]));
        (packed, unit) = (packed >> 8, unit.wrapping_mul(base.pow(8)));
    }
    sum
}

extern "C" fn portable(region: u64, bits: u64, base: i64) -> i64 {
    let (mut packed, mut left) = (0, bits & region);
    while left != 0 {
        let below = (left - 1) & !left;
        (packed, left) = (packed | 1 << (region & below).count_ones(), left & (left - 1));
    }
    in_base(packed, base)
}

#[cfg(target_arch = "x86_64")]
extern "C" fn with_pext(region: u64, bits: u64, base: i64) -> i64 {
    // SAFETY: `digits_code` gives this function only to a processor that has BMI2.
    in_base(unsafe { std::arch::x86_64::_pext_u64(bits, region) }, base)
}

/// Before Zen 3, which is family 0x19, AMD's and Hygon's PEXT is microcode that can take hundreds
/// of cycles.
#[cfg(target_arch = "x86_64")]
fn has_fast_pext() -> bool {
    use std::arch::x86_64::__cpuid;
    static ANSWER: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
        let (vendor, signature) = (__cpuid(0).ebx.to_le_bytes(), __cpuid(1).eax);
        let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
        is_x86_feature_detected!("bmi2")
            && (family >= 0x19 || !matches!(&vendor, b"Auth" | b"Hygo"))
    });
    *ANSWER
}

#[test]
fn every_way_gives_the_same_digits() {
    use rand::{RngExt, SeedableRng};
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    for base in (2..=5).cycle().take(2_000) {
        let (region, bits) = (random.random::<u64>() & random.random::<u64>(), random.random());
        let wanted = crate::compile::ir::Op::Digits.apply(&[region as i64, bits as i64, base]);
        assert_eq!(
            [portable, digits_code()].map(|code| Some(code(region, bits, base))),
            [wanted; 2]
        );
    }
}
