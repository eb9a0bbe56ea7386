//! The methods of an array that take a closure. They call it as Rhai's own do.

use rhai::{Array, Dynamic, Engine, FnPtr, NativeCallContext};

use super::native::{Native, charge, failure};
use super::tables::{self, List};
use crate::api::{ClosureForm, Each};
use crate::table::ConstantTable;

type Context<'a> = NativeCallContext<'a>;

pub fn register<'e>(engine: &'e mut Engine, name: &str, method: Each) -> &'e mut Engine {
    // A table is taken by value, which tells Rhai that it has not changed.
    macro_rules! reader {
        ($read:ident $(, $more:ident)?) => {
            engine
                .register_fn(name, move |context: Context, array: &mut Array, closure $(, $more)?| {
                    $read(&Callback::new(&context, closure, method), array $(, $more)?)
                })
                .register_fn(name, move |context: Context, table: ConstantTable, closure $(, $more)?| {
                    $read(&Callback::new(&context, closure, method), &table $(, $more)?)
                })
        };
    }
    match method {
        Each::Map => reader!(map),
        Each::Filter => reader!(filter),
        Each::Reduce => {
            reader!(reduce, start);
            reader!(reduce_from_nothing)
        }
        Each::Some => reader!(some),
        Each::All => reader!(all),
        Each::Find => reader!(find),
        Each::ForEach => {
            engine.register_fn(name, move |context: Context, array: &mut Array, closure| {
                for_each(&Callback::new(&context, closure, method), array)
            });
            tables::register_changer(engine, name, 2)
        }
        Each::Sort => {
            engine.register_fn(name, move |context: Context, array: &mut Array, closure| {
                sort(&Callback::new(&context, closure, method), array)
            });
            tables::register_changer(engine, name, 2)
        }
    }
}

/// A closure, with the form in which it is called.
struct Callback<'a> {
    context: &'a Context<'a>,
    closure: FnPtr,
    form: ClosureForm,
}

impl<'a> Callback<'a> {
    fn new(context: &'a Context<'a>, closure: FnPtr, method: Each) -> Self {
        let is_defined = |form: &&ClosureForm| {
            let parameters = closure.curry().len() + form.parameters;
            context
                .iter_namespaces()
                .any(|all| all.get_script_fn(closure.fn_name(), parameters).is_some())
        };
        let form = *method.forms().iter().find(is_defined).expect("checked on loading");
        Self { context, closure, form }
    }

    /// It is given as many of `total`, the item and its place as it has parameters for.
    fn call(&self, total: Option<Dynamic>, item: &mut Dynamic, place: usize) -> Native<Dynamic> {
        let given = (!self.form.binds_this).then(|| item.take());
        let arguments = total.into_iter().chain(given).chain([(place as i64).into()]);
        let arguments: smallvec::SmallVec<[_; 3]> = arguments.take(self.form.parameters).collect();
        let this = self.form.binds_this.then_some(item);
        self.closure.call_raw(self.context, this, arguments).map(Dynamic::flatten)
    }

    /// As in Rhai, anything but `true` is taken as false.
    fn accepts(&self, list: &impl List, place: usize) -> Native<bool> {
        Ok(self.call(None, &mut list.copy(place), place)?.as_bool() == Ok(true))
    }

    /// The first place where the closure says `wanted`.
    fn first(&self, list: &impl List, wanted: bool) -> Native<Option<usize>> {
        for place in 0..list.length() {
            if self.accepts(list, place)? == wanted {
                return Ok(Some(place));
            }
        }
        Ok(None)
    }

    fn puts_first(&self, a: &Dynamic, b: &Dynamic) -> Native<bool> {
        let order = self.closure.call_raw(self.context, None, [a.clone(), b.clone()])?;
        order.as_int().map(|order| order < 0).or(order.as_bool()).or_else(|_| {
            failure(
                "the closure of `sort` must give a boolean or an integer, as `a < b` does".into(),
            )
        })
    }
}

fn map(callback: &Callback, list: &impl List) -> Native<Array> {
    (0..list.length()).map(|place| callback.call(None, &mut list.copy(place), place)).collect()
}

fn filter(callback: &Callback, list: &impl List) -> Native<Array> {
    let kept = |place| callback.accepts(list, place).map(|keep| keep.then(|| list.copy(place)));
    (0..list.length()).filter_map(|place| kept(place).transpose()).collect()
}

fn reduce(callback: &Callback, list: &impl List, start: Dynamic) -> Native<Dynamic> {
    let step = |total, place| callback.call(Some(total), &mut list.copy(place), place);
    (0..list.length()).try_fold(start, step)
}

fn reduce_from_nothing(callback: &Callback, list: &impl List) -> Native<Dynamic> {
    reduce(callback, list, Dynamic::UNIT)
}

fn some(callback: &Callback, list: &impl List) -> Native<bool> {
    Ok(callback.first(list, true)?.is_some())
}

fn all(callback: &Callback, list: &impl List) -> Native<bool> {
    Ok(callback.first(list, false)?.is_none())
}

fn find(callback: &Callback, list: &impl List) -> Native<Dynamic> {
    Ok(callback.first(list, true)?.map(|place| list.copy(place)).unwrap_or_default())
}

fn for_each(callback: &Callback, array: &mut Array) -> Native<()> {
    array
        .iter_mut()
        .enumerate()
        .try_for_each(|(place, item)| callback.call(None, item, place).map(drop))
}

/// A stable binary insertion sort. Compiled code makes the very same comparisons, so the two agree
/// even on a closure that has effects or contradicts itself.
fn sort(callback: &Callback, array: &mut Array) -> Native<()> {
    for next in 1..array.len() {
        let (mut low, mut high) = (0, next);
        while low < high {
            let middle = (low + high) / 2;
            if callback.puts_first(&array[next], &array[middle])? {
                high = middle
            } else {
                low = middle + 1
            }
        }
        charge((next - low) / 16)?;
        array[low..=next].rotate_right(1);
    }
    Ok(())
}
