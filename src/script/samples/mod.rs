//! Five kinds of script that people write, for the benchmarks.

/// Each sample's name and text.
pub const SAMPLES: [(&str, &str); 5] = [
    ("loops", include_str!("loops.rhai")),
    ("tables", include_str!("tables.rhai")),
    ("sets", include_str!("sets.rhai")),
    ("chains", include_str!("chains.rhai")),
    ("distances", include_str!("distances.rhai")),
];
