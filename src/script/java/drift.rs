//! Numbers in static fields that move steadily from call to call, such as a count of calls.
//!
//! A match makes millions of calls and a trial only hundreds, so these are moved on by arithmetic.

use plylab_java::PersistentStatic;
use rhai::{Array, Dynamic, Map};

use crate::Number;
use crate::interpreter::StaticFields;

/// How many of the values inside one field are looked at.
const VALUES_PER_FIELD: usize = 256;

/// One step from a value to a part of it.
#[derive(Clone)]
enum Part {
    Field(String),
    Item(usize),
}

/// A number in the static fields.
struct Drift {
    key: String,
    path: Vec<Part>,
    /// Its values after the first call and after the latest.
    first: Number,
    latest: Number,
    /// Calls only ever add a fixed amount to it, so it need not move in every one.
    is_counter: bool,
}

/// The numbers that have moved one way in every call so far.
#[derive(Default)]
pub struct Drifts {
    drifts: Vec<Drift>,
    calls: i64,
}

impl Drifts {
    /// Takes note of the fields as a call has left them.
    pub fn observe(&mut self, statics: &mut StaticFields, fields: &[PersistentStatic]) {
        self.calls += 1;
        if self.calls == 1 {
            self.drifts = fields.iter().flat_map(|field| numbers_in(statics, field)).collect();
            return;
        }
        self.drifts.retain_mut(|drift| {
            let now = drift.visit(statics, |value| Number::of(value));
            let Some(now) = now.flatten() else { return false };
            let [first, latest, next] = [drift.first, drift.latest, now].map(|it| it.as_f64());
            drift.latest = now;
            drift.is_counter || next != latest && (next - latest) * (latest - first) >= 0.0
        });
    }

    pub fn any(&self) -> bool {
        self.drifts.iter().any(|drift| drift.first.as_f64() != drift.latest.as_f64())
    }

    /// Gives each number the value that it is heading for after `calls` calls.
    pub fn fast_forward(&mut self, statics: &mut StaticFields, calls: i64) {
        for drift in &mut self.drifts {
            if let Some(later) = drift.projected((self.calls - 1).max(1), calls - self.calls) {
                drift.latest = later;
                drift.visit(statics, |value| match later {
                    Number::Int(later) => *value = later.into(),
                    Number::Float(later) => *value = later.into(),
                });
            }
        }
        self.calls = calls;
    }
}

impl Drift {
    /// Its value after `more` calls, if they move it as the `past` ones did. An integer that gains
    /// less than 1 a call may be the size of a cache, and it stays.
    fn projected(&self, past: i64, more: i64) -> Option<Number> {
        if let (Number::Int(first), Number::Int(latest)) = (self.first, self.latest) {
            let gain = (latest.checked_sub(first)? / past).checked_mul(more)?;
            let later = i32::try_from(latest.checked_add(gain)?).ok()?;
            return Some(Number::Int(later.into()));
        }
        let (first, latest) = (self.first.as_f64(), self.latest.as_f64());
        Some(Number::Float(latest + (latest - first) / past as f64 * more as f64))
    }

    fn visit<T>(
        &self,
        statics: &mut StaticFields,
        work: impl FnOnce(&mut Dynamic) -> T,
    ) -> Option<T> {
        visit_part(statics.get_mut(self.key.as_str())?, &self.path, work)
    }
}

fn visit_part<T>(
    value: &mut Dynamic,
    path: &[Part],
    work: impl FnOnce(&mut Dynamic) -> T,
) -> Option<T> {
    match path {
        [] => Some(work(value)),
        [Part::Field(name), rest @ ..] => {
            visit_part(value.as_map_mut().ok()?.get_mut(name.as_str())?, rest, work)
        }
        [Part::Item(index), rest @ ..] => {
            visit_part(value.as_array_mut().ok()?.get_mut(*index)?, rest, work)
        }
    }
}

fn numbers_in(statics: &StaticFields, field: &PersistentStatic) -> Vec<Drift> {
    let (mut found, mut left) = (Vec::new(), VALUES_PER_FIELD);
    if let Some(value) = statics.get(field.key.as_str()) {
        collect_numbers(value, &[], &mut left, &mut found);
    }
    let drift = |(path, first): (Vec<Part>, Number)| Drift {
        key: field.key.clone(),
        is_counter: field.is_counter && path.is_empty(),
        path,
        first,
        latest: first,
    };
    found.into_iter().map(drift).collect()
}

/// Looks at no more than `left` values.
fn collect_numbers(
    value: &Dynamic,
    path: &[Part],
    left: &mut usize,
    found: &mut Vec<(Vec<Part>, Number)>,
) {
    let mut enter = |part: Part, inner: &Dynamic| {
        *left = left.checked_sub(1)?;
        collect_numbers(inner, &[path, &[part]].concat(), left, found);
        Some(())
    };
    if let Some(items) = value.read_lock::<Array>() {
        items.iter().enumerate().try_for_each(|(index, item)| enter(Part::Item(index), item));
    } else if let Some(fields) = value.read_lock::<Map>() {
        fields.iter().try_for_each(|(name, inner)| enter(Part::Field(name.to_string()), inner));
    } else if let Some(number) = Number::of(value) {
        found.push((path.to_vec(), number));
    }
}
