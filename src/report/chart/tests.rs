use plylab_experiment::stats::Estimate;

use super::figure::{Figure, Graphic, Point};
use super::*;

fn caption() -> Caption {
    Caption {
        title: "A title".into(),
        subtitle: "A subtitle that is long enough to wrap. ".repeat(4),
    }
}

fn estimate(index: usize) -> Estimate {
    let value = (index * 37 % 101) as f64 / 100.0;
    Estimate { value, low: (value - 0.06).max(0.0), high: (value + 0.06).min(1.0) }
}

fn panels<T>(count: usize, data: impl Fn() -> T) -> Vec<Panel<T>> {
    let heading = |index| if count > 1 { format!("depth={index}") } else { String::new() };
    (0..count).map(|index| Panel { heading: heading(index), data: data() }).collect()
}

fn every_chart(names: &[String], variants: usize) -> [(&'static str, Chart); 7] {
    let named = || names.iter().cloned().zip(0..);
    let scores = || named().map(|(name, index)| (name, estimate(index))).collect::<Vec<_>>();
    let counts = || named().map(|(name, index)| (name, [index as u64 * 40, 300, 7])).collect();
    let below = |row| (0..row).map(move |column| ((row, column), estimate(row + 3 * column).value));
    let matrix =
        || Matrix { names: names.into(), scores: (0..names.len()).flat_map(below).collect() };
    let line = |(name, index)| Series {
        name,
        scores: (0..3).map(|x| Some(estimate(index + x))).collect(),
    };
    let values = ["50ms", "200ms", "1s"].map(String::from);
    let elo = |(name, Estimate { value, low, high })| {
        let [value, low, high] = [value, low, high].map(|score| 300.0 * score - 100.0);
        (name, Estimate { value, low, high })
    };
    let track = |(heading, index): (String, usize)| {
        let point = |x: usize| (x as f64, (x as f64 / 50.0).sin() * (index.pow(3) as f64) / 900.0);
        Panel { heading, data: (0..200).map(point).collect() }
    };
    [
        ("win-rates", win_rates(&caption(), "Win rate", &panels(variants, scores))),
        ("outcomes", outcomes(&caption(), &panels(variants, counts))),
        ("head-to-head", head_to_head(&caption(), &panels(variants, matrix))),
        (
            "sweep",
            sweep(&caption(), "time", &values, &panels(variants, || named().map(line).collect())),
        ),
        ("elo", elo_bars(&caption(), "Elo", scores().into_iter().map(elo).collect())),
        ("tracks", tracks(&caption(), "Step", &named().map(track).collect::<Vec<_>>())),
        ("curves", curves(&caption(), "Step", &named().take(2).map(track).collect::<Vec<_>>())),
    ]
}

/// Each chart at each of its widths.
fn every_figure(names: &[String], variants: usize) -> Vec<(&'static str, Figure)> {
    let both =
        |(name, Chart { wide, narrow, .. })| [Some(wide), narrow].map(|each| Some((name, each?)));
    every_chart(names, variants).into_iter().flat_map(both).flatten().collect()
}

fn names(count: usize, stem: &str) -> Vec<String> {
    (0..count).map(|index| format!("{stem}{index}")).collect()
}

#[test]
fn no_two_labels_touch_however_many_and_long_the_names() {
    let long = "submissions/Wolfeschlegelsteinhausen, depth=8, KING=3 ".to_owned();
    for (count, stem, variants) in [(2, "a", 1), (2, &long, 4), (7, "material", 3), (30, &long, 1)]
    {
        for (chart, figure) in every_figure(&names(count, stem), variants) {
            let texts = figure
                .elements
                .iter()
                .filter(|shape| matches!(shape.primitive, Graphic::Text { .. }));
            let boxes: Vec<(Point, Point)> = texts.map(|shape| shape.bounds()).collect();
            for (index, (a, b)) in boxes.iter().enumerate() {
                let apart =
                    |(c, d): &(Point, Point)| b.0 <= c.0 || d.0 <= a.0 || b.1 <= c.1 || d.1 <= a.1;
                assert!(boxes[..index].iter().all(apart), "{chart} of {count} at {a:?}");
            }
        }
    }
}

#[test]
fn a_narrow_chart_fits_a_phone() {
    for (count, variants) in [(2, 1), (4, 6), (30, 2)] {
        for (name, chart) in every_chart(&names(count, "entry_"), variants) {
            let width = chart.narrow.map(|figure| figure.bounds.1.0 - figure.bounds.0.0);
            assert!(
                width.map_or(name == "head-to-head", |width| width < 360.0),
                "{name}: {width:?}"
            );
        }
    }
}

#[test]
fn a_long_heading_wraps_and_loses_nothing() {
    let heading = format!("{0}.KING=3 {0}.GUARD=17 depth=4", "x".repeat(70));
    let panel = Panel { heading, data: vec![("a".into(), estimate(1))] };
    let svg = win_rates(&caption(), "Win rate", &[panel]).wide.svg().unwrap();
    assert!(["=3", "=17", "depth=4"].iter().all(|value| svg.contains(value)), "{svg}");
}

#[test]
fn names_cannot_become_markup() {
    for (chart, figure) in every_figure(&names(2, "<script>&\u{1b}"), 1) {
        let svg = figure.svg().unwrap();
        assert!(svg.contains("&lt;script&gt;&amp;\\u{1b}1"), "{chart}");
        assert!(!svg.contains("<script") && !svg.contains('\u{1b}'), "{chart}");
    }
}

#[test]
fn a_chart_says_when_it_leaves_plots_out() {
    let chart = win_rates(&caption(), "Win rate", &panels(50, || vec![("a".into(), estimate(1))]));
    assert!(chart.wide.svg().unwrap().contains("48 of 50"));
}

#[test]
fn a_chart_is_drawn_in_both_formats_even_with_nothing_to_show() {
    for (chart, figure) in every_figure(&[], 1) {
        let (png, svg) = (figure.png().unwrap(), figure.svg().unwrap());
        assert!(png.starts_with(b"\x89PNG") && svg.starts_with("<svg"), "{chart}");
    }
}
