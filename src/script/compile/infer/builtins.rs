//! The type of each built-in function's result, and of each field and index of the API's values.

use super::fact::{Effect, Fact};
use super::program::{Inference, Inferred};
use super::records;
use crate::api::{self, Builtin, Change, Field, General, Numeric, Read};
use crate::compile::heap::Kind;
use crate::compile::types::{Fields, Type};
use crate::syntax::Name;

/// Any built-in function that takes no closure. What it changes is a copy.
pub fn call(inference: &mut Inference, builtin: Builtin, arguments: &[Fact]) -> Inferred {
    for argument in arguments {
        if argument.ty.is_never() {
            return Ok(Fact::NEVER);
        }
        // The function may read the items of any array that it is given.
        inference.item_of(&argument.ty);
    }
    Ok(match builtin {
        Builtin::General(function) => general(inference, function, arguments)?,
        Builtin::Numeric(function) => numeric(function, arguments).into(),
        Builtin::Unary(_) | Builtin::Binary(_) => Kind::Float.into(),
        Builtin::Board(method) => board_method(method).into(),
        Builtin::Set(api::Set::Pattern) => Kind::Int.into(),
        Builtin::Set(api::Set::Shift | api::Set::Turned) => Kind::Set.into(),
        Builtin::Layers(_) => Kind::Layer.into(),
        Builtin::Read(function) => arguments[0]
            .cases(|kind, object| read(inference, function, kind, object, &arguments[1..]))?,
        Builtin::Change(function) => {
            change(inference, function, &arguments[0].ty, &arguments[1..])?.result
        }
        // Lowering refuses these.
        Builtin::Text(_) => Fact::NEVER,
        Builtin::Each(_) | Builtin::Call => {
            unreachable!("a closure is inferred with its chain or call")
        }
    })
}

fn general(inference: &mut Inference, function: General, arguments: &[Fact]) -> Inferred {
    Ok(match function {
        General::GetSize | General::GetRows | General::GetColumns => Kind::Int.into(),
        General::GetColor => Kind::Bool.into(),
        General::Term => arguments[arguments.len() - 1].ty.among(&[Kind::Int, Kind::Float]).into(),
        General::UpdateLog | General::Print | General::Debug => Kind::Unit.into(),
        General::Weights => unreachable!("only a constant is set to weights"),
        General::ToString | General::ToDebug => Kind::Text.into(),
        General::TypeOf => arguments[0].cases(|kind, _| {
            Inferred::Ok(kind.type_name().map_or(Fact::NEVER, |name| inference.string(name.into())))
        })?,
        General::Range => arguments[0].cases(|kind, _| {
            Inferred::Ok(match (kind, arguments.len()) {
                (Kind::Int, 2) => Kind::Range.into(),
                (Kind::Int, _) => Kind::Steps.into(),
                (Kind::Float, 3) => Kind::FloatSteps.into(),
                _ => Fact::NEVER,
            })
        })?,
    })
}

fn numeric(function: Numeric, arguments: &[Fact]) -> Type {
    use Numeric::*;
    match function {
        Pi | E | ToFloat | Float32 => Kind::Float.into(),
        IsZero | IsOdd | IsEven | IsNan | IsFinite | IsInfinite => Kind::Bool.into(),
        Sign | ToInt | Int32 | WrappingAdd | WrappingMul => Kind::Int.into(),
        Abs | Min | Max | Clamp => {
            let all_ints = arguments.iter().all(|number| number.ty.may_be(Kind::Int));
            let any_float = arguments.iter().any(|number| number.ty.may_be(Kind::Float));
            let kinds = [all_ints.then_some(Kind::Int), any_float.then_some(Kind::Float)];
            kinds.into_iter().flatten().fold(Type::NEVER, |union, kind| union.or(&kind.into()))
        }
    }
}

fn board_method(method: api::Board) -> Kind {
    use api::Board::*;
    match method {
        GetSize | GetRows | GetColumns | GetPly | Mobility => Kind::Int,
        GetMovesWhite => Kind::Bool,
        Men | Kings | Pieces | Vacant | Jumpers | Targets | Row | Column | Squares | Block => {
            Kind::Set
        }
    }
}

fn read(
    inference: &mut Inference,
    function: Read,
    kind: Kind,
    object: &Fact,
    arguments: &[Fact],
) -> Inferred {
    use Kind::*;
    let item = object.ty.item();
    if let (Array, Read::Contains | Read::IndexOf) = (kind, function) {
        inference.note_comparison(&item.or(&arguments[0].ty));
    }
    Ok(match (function, kind) {
        (Read::Len, Array | Record | Set | Grid | Row | Layer) | (Read::IndexOf, Array) => {
            Int.into()
        }
        (Read::IsEmpty, Array | Record | Set) => Bool.into(),
        (Read::Contains, Array | Record | Set | Range) => Bool.into(),
        (Read::Get, Array) => item.or(&Unit.into()).into(),
        (Read::Get, Record) => records::read(object, arguments[0].key()),
        (Read::Extract, Array) => inference.array_of(item)?.into(),
        (Read::Sum, Array) => item.among(&[Float]).or(&Int.into()).into(),
        (Read::Keys, Record) => {
            for (name, _) in object.ty.fields() {
                inference.string(name.clone());
            }
            inference.array_of(Name.into())?.into()
        }
        (Read::Values, Record) => {
            inference.array_of(records::look_up(&object.ty, None).without(Absent))?.into()
        }
        _ => Fact::NEVER,
    })
}

/// One of the built-in functions that change an array or a record.
pub fn change(
    inference: &mut Inference,
    function: Change,
    object: &Type,
    arguments: &[Fact],
) -> Inferred<Effect> {
    let mut effect = Effect::default();
    if object.may_be(Kind::Array) {
        effect = change_array(inference, function, object, arguments)?;
    }
    if object.may_be(Kind::Record) {
        let record = object.narrowed(Kind::Record);
        effect = effect.or(&change_record(inference, function, record, arguments)?);
    }
    Ok(effect)
}

fn change_array(
    inference: &mut Inference,
    function: Change,
    array: &Type,
    arguments: &[Fact],
) -> Inferred<Effect> {
    use Change::*;
    let (item, unit) = (array.item(), Type::from(Kind::Unit));
    let (added, result) = match function {
        Push | Pad | Insert | Set => (arguments[arguments.len() - 1].ty.clone(), unit),
        Append => (arguments[0].ty.item(), unit),
        Pop | Shift | Remove => (Type::NEVER, item.or(&unit)),
        Clear | Truncate | Reverse | Sort => (Type::NEVER, unit),
        Dedup => {
            inference.note_comparison(&item);
            (Type::NEVER, unit)
        }
    };
    Ok(Effect::new(inference.array_of(item.or(&added))?, result))
}

fn change_record(
    inference: &mut Inference,
    function: Change,
    record: Type,
    arguments: &[Fact],
) -> Inferred<Effect> {
    use Change::*;
    let key = arguments.first().and_then(Fact::key);
    Ok(match function {
        Set => {
            let new = records::write(inference, &record, key, &arguments[1].ty, true)?;
            Effect::new(new, Kind::Unit)
        }
        Remove => {
            let new = records::write(inference, &record, key, &Kind::Absent.into(), false)?;
            Effect::new(new, records::read(&record.into(), key))
        }
        Clear => Effect::new(Type::record_of(Fields::new()), Kind::Unit),
        Push | Pop | Pad | Append | Insert | Shift | Truncate | Reverse | Sort | Dedup => {
            Effect::default()
        }
    })
}

/// `object.name`
pub fn field(inference: &mut Inference, object: &Fact, name: &Name) -> Inferred {
    use Kind::*;
    let has_kings = inference.analysis.subject.rules.properties().has_kings;
    object.cases(|kind, object| {
        if kind == Record {
            return Ok(records::read(object, Some(name)));
        } else if kind == Error {
            return Ok(if name == "message" { Text.into() } else { Fact::NEVER });
        } else if let Some(getter) = Builtin::getter(name) {
            return call(inference, getter, std::slice::from_ref(object));
        }
        Ok(match (kind, Field::named(name)) {
            (Board, Some(Field::Grid)) => Grid.into(),
            (Piece, Some(Field::King)) if !has_kings => Fact::bool(false),
            (Piece, Some(Field::Empty | Field::King | Field::White)) => Bool.into(),
            (Square, Some(Field::Row | Field::Col | Field::Number)) => Int.into(),
            (Step, Some(Field::From | Field::To)) => Square.into(),
            (Step, Some(Field::White)) => Bool.into(),
            (Step, Some(Field::Captures)) => Int.into(),
            _ => Fact::NEVER,
        })
    })
}

/// `object[index]`
pub fn index(inference: &mut Inference, object: &Fact, index: &Fact) -> Inferred {
    object.cases(|kind, object| {
        Ok(match kind {
            Kind::Array => inference.item_of(&object.ty).into(),
            Kind::Record => records::read(object, index.key()),
            Kind::Grid => Kind::Row.into(),
            Kind::Row => Kind::Piece.into(),
            Kind::Layer => Kind::Float.into(),
            Kind::Int => Kind::Bool.into(),
            _ => Fact::NEVER,
        })
    })
}

/// The items of a `for` loop, if a loop can run over a value of this kind.
pub fn loop_item(inference: &mut Inference, kind: Kind, over: &Type) -> Option<Type> {
    Some(match kind {
        Kind::Array => inference.item_of(over),
        Kind::Range | Kind::Steps => Kind::Int.into(),
        Kind::FloatSteps => Kind::Float.into(),
        Kind::Grid => Kind::Row.into(),
        Kind::Row => Kind::Piece.into(),
        Kind::Set => Kind::Square.into(),
        _ => return None,
    })
}
