//! The functions of arrays and maps. Unlike Rhai's own, they are charged for their work.

use std::ops::{Range, RangeInclusive};

use rhai::{Array, Dynamic, Engine, Map};

use super::board;
use super::native::{Native, charge, failure};
use super::tables::{self, List};
use crate::Number;
use crate::api::{Change, Read};
use crate::maths::{self, nearest_place, place};
use crate::table::ConstantTable;

pub fn register_operators(engine: &mut Engine) {
    engine.register_iterator::<Array>();
    register_pair::<Array, Array>(engine);
    register_pair::<Array, ConstantTable>(engine);
    register_pair::<ConstantTable, Array>(engine);
    register_pair::<ConstantTable, ConstantTable>(engine);
    engine.register_fn("+", |a: Map, b: Map| a.into_iter().chain(b).collect::<Map>());
    engine.register_fn("==", |a: Map, b: Map| maps_equal(&a, &b));
    engine.register_fn("!=", |a: Map, b: Map| !maps_equal(&a, &b));
}

fn register_pair<A: List, B: List>(engine: &mut Engine) {
    engine.register_fn("+", |a: A, b: B| {
        Native::Ok(a.into_array()?.into_iter().chain(b.into_array()?).collect::<Array>())
    });
    engine.register_fn("==", |a: A, b: B| all_equal(&a, &b));
    engine.register_fn("!=", |a: A, b: B| !all_equal(&a, &b));
}

pub fn register_reader<'e>(engine: &'e mut Engine, name: &str, function: Read) -> &'e mut Engine {
    // A table is taken by value, which tells Rhai that it has not changed.
    macro_rules! of_lists {
        (|$list:ident $(, $more:ident: $type:ty)*| $body:expr) => {
            engine
                .register_fn(name, |array: &mut Array $(, $more: $type)*| { let $list = &*array; $body })
                .register_fn(name, |table: ConstantTable $(, $more: $type)*| { let $list = &table; $body })
        };
    }
    match function {
        Read::Len => {
            of_lists!(|a| a.length() as i64).register_fn(name, |map: &mut Map| map.len() as i64)
        }
        Read::IsEmpty => {
            of_lists!(|a| a.length() == 0).register_fn(name, |map: &mut Map| map.is_empty())
        }
        Read::Contains => of_lists!(|a, item: Dynamic| index_of(a, &item).map(|at| at >= 0))
            .register_fn(name, |map: &mut Map, key: &str| map.contains_key(key)),
        Read::Get => of_lists!(|a, index: i64| get(a, index))
            .register_fn(name, |map: &mut Map, key: &str| {
                map.get(key).cloned().unwrap_or_default()
            }),
        Read::IndexOf => of_lists!(|a, item: Dynamic| index_of(a, &item)),
        Read::Extract => {
            of_lists!(|a, start: i64| extract(a, start, i64::MAX));
            of_lists!(|a, start: i64, length: i64| extract(a, start, length));
            of_lists!(|a, range: Range<i64>| extract_range(a, range.start, range.end));
            // As in Rhai, a range that runs backwards still has its first item.
            of_lists!(|a, range: RangeInclusive<i64>| {
                let start = (*range.start()).max(0);
                extract_range(a, start, start.max(*range.end()).saturating_add(1))
            })
        }
        Read::Keys => engine.register_fn(name, |map: &mut Map| {
            map.keys().map(|key| key.as_str().into()).collect::<Array>()
        }),
        Read::Values => {
            engine.register_fn(name, |map: &mut Map| map.values().cloned().collect::<Array>())
        }
        Read::Sum => of_lists!(|a| sum(a)),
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
        Append => engine
            .register_fn(name, |a: &mut Array, more: Array| a.extend(more))
            .register_fn(name, |a: &mut Array, more: ConstantTable| {
                more.into_array().map(|more| a.extend(more))
            }),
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

fn get(list: &impl List, index: i64) -> Dynamic {
    let place = nearest_place(list.length(), index);
    if place < list.length() { list.copy(place) } else { Dynamic::UNIT }
}

fn index_of(list: &impl List, item: &Dynamic) -> Native<i64> {
    charge(list.length())?;
    let found = (0..list.length()).find(|&place| list.look(place, |other| equal(other, item)));
    Ok(found.map_or(-1, |place| place as i64))
}

fn extract(list: &impl List, start: i64, length: i64) -> Native<Array> {
    let rest = nearest_place(list.length(), start)..list.length();
    tables::items(list, rest.take(length.max(0) as usize))
}

fn extract_range(list: &impl List, start: i64, end: i64) -> Native<Array> {
    let start = start.max(0);
    extract(list, start, end.max(start) - start)
}

/// What adding each item to 0 in turn would give.
fn sum(list: &impl List) -> Native<Dynamic> {
    charge(list.length())?;
    let add = |total, place| match (total, list.look(place, Number::of)) {
        (Number::Int(a), Some(Number::Int(b))) => a.checked_add(b).map_or_else(
            || failure(format!("addition overflow: {a} + {b}")),
            |sum| Ok(Number::Int(sum)),
        ),
        (_, Some(item)) => Ok(Number::Float(total.as_f64() + item.as_f64())),
        (_, None) => failure(format!("`sum` needs numbers, and item {place} is not one")),
    };
    (0..list.length()).try_fold(Number::Int(0), add).map(Into::into)
}

fn pad(array: &mut Array, length: i64, item: Dynamic) -> Native<()> {
    let (length, is_plain) =
        (length.max(0) as usize, Number::of(&item).is_some() || item.is_bool() || item.is_unit());
    // A little at a time, so that the memory limit is met before the memory is taken.
    while array.len() < length {
        array.push(item.clone());
        charge(0)?;
        if is_plain {
            // These take only the room that the array already has.
            array.resize(length.min(array.capacity()), item.clone());
        }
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
                || a.read_lock::<Array>().is_some_and(|a| equals_list(&*a, b))
                || a.read_lock::<ConstantTable>().is_some_and(|a| equals_list(&*a, b))
                || both::<Map>(a, b, maps_equal)
                || both::<bool>(a, b, PartialEq::eq)
                || both::<char>(a, b, PartialEq::eq)
                || both::<rhai::ImmutableString>(a, b, PartialEq::eq)
                || both::<board::Set>(a, b, PartialEq::eq)
                || both::<board::Piece>(a, b, PartialEq::eq)
                || both::<plylab_engine::board::Square>(a, b, PartialEq::eq)
        }
    }
}

fn both<T: Clone + 'static>(a: &Dynamic, b: &Dynamic, test: fn(&T, &T) -> bool) -> bool {
    a.read_lock::<T>().zip(b.read_lock::<T>()).is_some_and(|(a, b)| test(&a, &b))
}

fn equals_list(a: &impl List, b: &Dynamic) -> bool {
    b.read_lock::<Array>().is_some_and(|b| all_equal(a, &*b))
        || b.read_lock::<ConstantTable>().is_some_and(|b| all_equal(a, &*b))
}

fn all_equal(a: &impl List, b: &impl List) -> bool {
    let is_equal = |place| a.look(place, |a| b.look(place, |b| equal(a, b)));
    a.length() == b.length() && charge(a.length()).is_ok() && (0..a.length()).all(is_equal)
}

fn maps_equal(a: &Map, b: &Map) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.0 == b.0 && equal(a.1, b.1))
}
