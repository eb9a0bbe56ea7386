//! The functions of arrays and maps. Unlike Rhai's own, they are charged for their work.

use rhai::{Array, Dynamic, Engine, Map};

use super::{Native, board, charge, failure};
use crate::script::Number;
use crate::script::maths::{self, nearest_place, place};

pub fn register(engine: &mut Engine) {
    register_readers(engine);
    register_changers(engine);
    register_maps(engine);
}

fn register_readers(engine: &mut Engine) {
    let (len, is_empty) = (|a: &mut Array| a.len() as i64, |a: &mut Array| a.is_empty());
    engine.register_fn("len", len).register_get("len", len);
    engine.register_fn("is_empty", is_empty).register_get("is_empty", is_empty);
    engine.register_iterator::<Array>();
    engine.register_fn("+", |a: Array, b: Array| a.into_iter().chain(b).collect::<Array>());
    engine.register_fn("==", |a: Array, b: Array| all_equal(&a, &b));
    engine.register_fn("!=", |a: Array, b: Array| !all_equal(&a, &b));
    engine.register_fn("index_of", index_of);
    engine.register_fn("contains", |a: &mut Array, item| index_of(a, item).map(|at| at >= 0));
    engine.register_fn("get", |a: &mut Array, index: i64| {
        a.get(nearest_place(a.len(), index)).cloned().unwrap_or_default()
    });
    engine.register_fn("extract", extract);
    engine.register_fn("extract", |a: &mut Array, start: i64| extract(a, start, i64::MAX));
}

fn register_changers(engine: &mut Engine) {
    engine.register_fn("push", |a: &mut Array, item: Dynamic| a.push(item));
    engine.register_fn("pop", |a: &mut Array| a.pop().unwrap_or_default());
    engine.register_fn("append", |a: &mut Array, more: Array| a.extend(more));
    engine.register_fn("pad", pad);
    engine.register_fn("clear", Array::clear);
    engine.register_fn("truncate", |a: &mut Array, length: i64| a.truncate(length.max(0) as usize));
    engine.register_fn("reverse", |a: &mut Array| charge(a.len()).map(|()| a.reverse()));
    engine.register_fn("remove", remove).register_fn("shift", |a: &mut Array| remove(a, 0));
    engine.register_fn("insert", |a: &mut Array, index: i64, item: Dynamic| {
        charge(a.len()).map(|()| a.insert(nearest_place(a.len(), index), item))
    });
    engine.register_fn("set", |a: &mut Array, index: i64, item: Dynamic| {
        let place = nearest_place(a.len(), index);
        a.get_mut(place).into_iter().zip([item]).for_each(|(old, new)| *old = new);
    });
    engine.register_fn("sort", sort);
    engine.register_fn("dedup", |a: &mut Array| {
        charge(a.len()).map(|()| a.dedup_by(|later, earlier| equal(later, earlier)))
    });
}

fn register_maps(engine: &mut Engine) {
    engine.register_fn("len", |map: &mut Map| map.len() as i64);
    engine.register_fn("is_empty", |map: &mut Map| map.is_empty());
    engine.register_fn("contains", |map: &mut Map, key: &str| map.contains_key(key));
    engine.register_fn("get", |map: &mut Map, key: &str| map.get(key).cloned().unwrap_or_default());
    engine.register_fn("set", |map: &mut Map, key: &str, value: Dynamic| {
        map.insert(key.into(), value);
    });
    engine.register_fn("remove", |map: &mut Map, key: &str| map.remove(key).unwrap_or_default());
    engine.register_fn("clear", Map::clear);
    engine.register_fn("keys", |map: &mut Map| {
        map.keys().map(|key| key.as_str().into()).collect::<Array>()
    });
    engine.register_fn("values", |map: &mut Map| map.values().cloned().collect::<Array>());
    engine.register_fn("+", |a: Map, b: Map| a.into_iter().chain(b).collect::<Map>());
    engine.register_fn("==", |a: Map, b: Map| maps_equal(&a, &b));
    engine.register_fn("!=", |a: Map, b: Map| !maps_equal(&a, &b));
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
