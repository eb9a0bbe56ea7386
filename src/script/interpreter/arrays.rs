//! The functions of arrays and maps. Unlike Rhai's own, they are charged for their work.

use rhai::{Array, Dynamic, Engine, Map};

use super::board;
use super::native::{Native, charge, failure};
use crate::script::Number;
use crate::script::api::{Change, Read};
use crate::script::maths::{self, nearest_place, place};

pub fn register_operators(engine: &mut Engine) {
    engine.register_iterator::<Array>();
    engine.register_fn("+", |a: Array, b: Array| a.into_iter().chain(b).collect::<Array>());
    engine.register_fn("==", |a: Array, b: Array| all_equal(&a, &b));
    engine.register_fn("!=", |a: Array, b: Array| !all_equal(&a, &b));
    engine.register_fn("+", |a: Map, b: Map| a.into_iter().chain(b).collect::<Map>());
    engine.register_fn("==", |a: Map, b: Map| maps_equal(&a, &b));
    engine.register_fn("!=", |a: Map, b: Map| !maps_equal(&a, &b));
}

pub fn register_reader<'e>(engine: &'e mut Engine, name: &str, function: Read) -> &'e mut Engine {
    match function {
        Read::Len => engine
            .register_fn(name, |a: &mut Array| a.len() as i64)
            .register_fn(name, |map: &mut Map| map.len() as i64),
        Read::IsEmpty => engine
            .register_fn(name, |a: &mut Array| a.is_empty())
            .register_fn(name, |map: &mut Map| map.is_empty()),
        Read::Contains => engine
            .register_fn(name, |a: &mut Array, item| index_of(a, item).map(|at| at >= 0))
            .register_fn(name, |map: &mut Map, key: &str| map.contains_key(key)),
        Read::Get => engine
            .register_fn(name, |a: &mut Array, index: i64| {
                a.get(nearest_place(a.len(), index)).cloned().unwrap_or_default()
            })
            .register_fn(name, |map: &mut Map, key: &str| {
                map.get(key).cloned().unwrap_or_default()
            }),
        Read::IndexOf => engine.register_fn(name, index_of),
        Read::Extract => engine
            .register_fn(name, extract)
            .register_fn(name, |a: &mut Array, start: i64| extract(a, start, i64::MAX)),
        Read::Keys => engine.register_fn(name, |map: &mut Map| {
            map.keys().map(|key| key.as_str().into()).collect::<Array>()
        }),
        Read::Values => {
            engine.register_fn(name, |map: &mut Map| map.values().cloned().collect::<Array>())
        }
    }
}

pub fn register_changer<'e>(
    engine: &'e mut Engine,
    name: &str,
    function: Change,
) -> &'e mut Engine {
    use Change::*;
    match function {
        Push => engine.register_fn(name, |a: &mut Array, item: Dynamic| a.push(item)),
        Pop => engine.register_fn(name, |a: &mut Array| a.pop().unwrap_or_default()),
        Pad => engine.register_fn(name, pad),
        Append => engine.register_fn(name, |a: &mut Array, more: Array| a.extend(more)),
        Insert => engine.register_fn(name, |a: &mut Array, index: i64, item: Dynamic| {
            charge(a.len()).map(|()| a.insert(nearest_place(a.len(), index), item))
        }),
        Remove => engine
            .register_fn(name, remove)
            .register_fn(name, |map: &mut Map, key: &str| map.remove(key).unwrap_or_default()),
        Shift => engine.register_fn(name, |a: &mut Array| remove(a, 0)),
        Clear => engine.register_fn(name, Array::clear).register_fn(name, Map::clear),
        Truncate => {
            engine.register_fn(name, |a: &mut Array, most: i64| a.truncate(most.max(0) as usize))
        }
        Reverse => engine.register_fn(name, |a: &mut Array| charge(a.len()).map(|()| a.reverse())),
        Sort => engine.register_fn(name, sort),
        Set => engine.register_fn(name, set).register_fn(
            name,
            |map: &mut Map, key: &str, value: Dynamic| {
                map.insert(key.into(), value);
            },
        ),
        Dedup => engine.register_fn(name, |a: &mut Array| {
            charge(a.len()).map(|()| a.dedup_by(|later, earlier| equal(later, earlier)))
        }),
    }
}

fn set(array: &mut Array, index: i64, item: Dynamic) {
    let place = nearest_place(array.len(), index);
    if let Some(old) = array.get_mut(place) {
        *old = item;
    }
}

fn index_of(array: &mut Array, item: Dynamic) -> Native<i64> {
    charge(array.len())?;
    Ok(array.iter().position(|other| equal(other, &item)).map_or(-1, |place| place as i64))
}

fn extract(array: &mut Array, start: i64, length: i64) -> Array {
    let rest = &array[nearest_place(array.len(), start)..];
    rest.iter().take(length.max(0) as usize).cloned().collect()
}

fn pad(array: &mut Array, length: i64, item: Dynamic) -> Native<()> {
    // One at a time, so that the memory limit is met before the memory is taken.
    while (array.len() as i64) < length {
        charge(0)?;
        array.push(item.clone());
    }
    Ok(())
}

fn remove(array: &mut Array, index: i64) -> Native<Dynamic> {
    charge(array.len())?;
    Ok(place(array.len(), index).map(|place| array.remove(place)).unwrap_or_default())
}

fn sort(array: &mut Array) -> Native<()> {
    charge(8 * array.len())?;
    let all = |test: fn(&Dynamic) -> bool| array.iter().all(test);
    if all(Dynamic::is_int) {
        array.sort_by_key(|item| item.as_int().ok());
    } else if all(Dynamic::is_float) {
        let float = |item: &Dynamic| item.as_float().unwrap_or_default();
        array.sort_by(|a, b| maths::order(float(a), float(b)));
    } else if all(Dynamic::is_string) {
        array.sort_by_cached_key(|item| item.clone().into_immutable_string().ok());
    } else {
        return failure("`sort` needs all integers, all floats or all strings".to_owned());
    }
    Ok(())
}

/// What `==` says of two items.
fn equal(a: &Dynamic, b: &Dynamic) -> bool {
    match (Number::of(a), Number::of(b)) {
        (Some(Number::Int(a)), Some(Number::Int(b))) => a == b,
        (Some(a), Some(b)) => maths::nearly_equal(a.as_f64(), b.as_f64()),
        _ => {
            a.is_unit() && b.is_unit()
                || both::<Array>(a, b, |a, b| all_equal(a, b))
                || both::<Map>(a, b, maps_equal)
                || both::<bool>(a, b, PartialEq::eq)
                || both::<char>(a, b, PartialEq::eq)
                || both::<rhai::ImmutableString>(a, b, PartialEq::eq)
                || both::<board::Set>(a, b, PartialEq::eq)
                || both::<board::Piece>(a, b, PartialEq::eq)
                || both::<crate::board::Square>(a, b, PartialEq::eq)
        }
    }
}

fn both<T: Clone + 'static>(a: &Dynamic, b: &Dynamic, test: fn(&T, &T) -> bool) -> bool {
    a.read_lock::<T>().zip(b.read_lock::<T>()).is_some_and(|(a, b)| test(&a, &b))
}

fn all_equal(a: &[Dynamic], b: &[Dynamic]) -> bool {
    a.len() == b.len() && charge(a.len()).is_ok() && a.iter().zip(b).all(|(a, b)| equal(a, b))
}

fn maps_equal(a: &Map, b: &Map) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.0 == b.0 && equal(a.1, b.1))
}
