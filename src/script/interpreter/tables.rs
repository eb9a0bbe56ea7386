//! Makes a constant table behave as the array that it was.

use std::any::TypeId;

use rhai::{Array, Dynamic, Engine, EvalAltResult, Map, NativeCallContext, Position, Variant};

use super::native::{Native, charge};
use crate::link::{THAW_LEVELS, UNCHANGED};
use crate::maths::place;
use crate::sandbox;
use crate::table::ConstantTable;

/// An array or a table, for the functions that only read one.
pub trait List: Variant + Clone {
    fn length(&self) -> usize;
    fn look<T>(&self, place: usize, at: impl FnOnce(&Dynamic) -> T) -> T;
    fn into_array(self) -> Native<Array>;

    fn copy(&self, place: usize) -> Dynamic {
        self.look(place, Dynamic::clone)
    }
}

impl List for Array {
    fn length(&self) -> usize {
        self.len()
    }

    fn look<T>(&self, place: usize, at: impl FnOnce(&Dynamic) -> T) -> T {
        at(&self[place])
    }

    fn into_array(self) -> Native<Array> {
        Ok(self)
    }
}

impl List for ConstantTable {
    fn length(&self) -> usize {
        self.len()
    }

    fn look<T>(&self, place: usize, at: impl FnOnce(&Dynamic) -> T) -> T {
        at(&self.item(place))
    }

    fn copy(&self, place: usize) -> Dynamic {
        self.item(place)
    }

    fn into_array(self) -> Native<Array> {
        items(&self, 0..self.len())
    }
}

/// Copies of some of a list's items, made one at a time so that a limit is met before it is passed.
pub fn items(list: &impl List, places: impl Iterator<Item = usize>) -> Native<Array> {
    let mut copies = Array::new();
    for item in places.map(|place| list.copy(place)) {
        let takes_memory = copies.len() == copies.capacity() || !(item.is_int() || item.is_float());
        copies.push(item);
        if takes_memory {
            charge(0)?;
        }
    }
    Ok(copies)
}

/// Makes an array of a table. Its rows stay tables.
pub fn thaw(value: &mut Dynamic) -> Native<()> {
    if value.is::<ConstantTable>() {
        *value = value.clone_cast::<ConstantTable>().into_array()?.into();
    }
    Ok(())
}

/// Makes arrays of the tables in a value, down to this many levels.
pub fn thaw_levels(value: &mut Dynamic, levels: usize) -> Native<()> {
    thaw(value)?;
    if levels <= 1 {
        return Ok(());
    }
    if let Ok(mut array) = value.as_array_mut() {
        return array.iter_mut().try_for_each(|item| thaw_levels(item, levels - 1));
    }
    let Ok(mut map) = value.as_map_mut() else { return Ok(()) };
    map.values_mut().try_for_each(|item| thaw_levels(item, levels - 1))
}

pub fn register(engine: &mut Engine) {
    engine.register_type_with_name::<ConstantTable>("array").register_iterator::<ConstantTable>();
    engine.register_fn("index$get$", |table: ConstantTable, index: i64| {
        Native::Ok(table.item(checked(&table, index)?))
    });
    engine.register_fn("index$get$", |_: ConstantTable, _: f64| {
        Native::<()>::Err(
            EvalAltResult::ErrorMismatchDataType("i64".into(), "f64".into(), Position::NONE).into(),
        )
    });
    let [table, int, any] =
        [TypeId::of::<ConstantTable>(), TypeId::of::<i64>(), TypeId::of::<Dynamic>()];
    engine.register_raw_fn("index$set$", [table, int, any], |_, arguments| {
        let (index, item) = (arguments[1].take().cast(), arguments[2].take());
        set(arguments[0], index, item)
    });
    engine.register_raw_fn(THAW_LEVELS, [any, int], |_, arguments| {
        let levels = arguments[1].take().cast::<i64>() as usize;
        thaw_levels(arguments[0], levels)
    });
    engine.register_fn(UNCHANGED, |value: Dynamic| {
        sandbox::refund(1);
        value
    });
    register_changer(engine, "+=", 2);
}

/// Lets a function that changes an array be called on a table, which becomes an array first.
pub fn register_changer<'e>(
    engine: &'e mut Engine,
    name: &str,
    arguments: usize,
) -> &'e mut Engine {
    let mut types = vec![TypeId::of::<Dynamic>(); arguments];
    types[0] = TypeId::of::<ConstantTable>();
    engine.register_raw_fn(name, types, |context: NativeCallContext, arguments| {
        thaw(arguments[0])?;
        context.call_native_fn_raw(context.fn_name(), true, arguments)
    })
}

fn checked(table: &ConstantTable, index: i64) -> Native<usize> {
    let out_of_bounds = || EvalAltResult::ErrorArrayBounds(table.len(), index, Position::NONE);
    Ok(place(table.len(), index).ok_or_else(out_of_bounds)?)
}

/// Rhai also stores back an item that a method left as it was, which is no reason to copy a table.
fn set(list: &mut Dynamic, index: i64, item: Dynamic) -> Native<()> {
    let table = list.clone_cast::<ConstantTable>();
    let place = checked(&table, index)?;
    if !is_same(&table.item(place), &item) {
        let mut array = table.into_array()?;
        array[place] = item;
        *list = array.into();
    }
    Ok(())
}

/// Whether nothing can tell two values apart. It may say no of some that are the same.
fn is_same(a: &Dynamic, b: &Dynamic) -> bool {
    if let Some((a, b)) = a.read_lock::<ConstantTable>().zip(b.read_lock::<ConstantTable>()) {
        a.is(&b)
    } else if let Some((a, b)) = a.read_lock::<Map>().zip(b.read_lock::<Map>()) {
        a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| a.0 == b.0 && is_same(a.1, b.1))
    } else if let (Ok(a), Ok(b)) = (a.as_float(), b.as_float()) {
        a.to_bits() == b.to_bits()
    } else {
        let is_plain = a.is_int() || a.is_bool() || a.is_string() || a.is_unit();
        is_plain && a.type_id() == b.type_id() && a.to_string() == b.to_string()
    }
}
