//! The board, its pieces and sets of squares, as a script sees them. All are small read-only
//! handles on the thread's call.

use rhai::{Array, Dynamic, Engine, EvalAltResult, RhaiNativeFunc, Variant};

use super::call::{self, Call, Question};
use super::{Native, charge, failure, strings};
use crate::board::{Geometry, Position, Side, Square, Squares, Word};
use crate::rules;
use crate::script::api;

#[derive(Clone, Copy)]
pub struct Board;

#[derive(Clone, Copy)]
pub struct Judge;

/// `board._board`
#[derive(Clone, Copy)]
struct Grid;

#[derive(Clone, Copy)]
struct Row(u32);

#[derive(Clone, Copy, PartialEq)]
pub struct Piece(Option<crate::board::Piece>);

#[derive(Clone, Copy, PartialEq)]
pub struct Set(Squares);

#[derive(Clone, Copy)]
pub struct Step {
    from: Square,
    to: Square,
    white: bool,
    captures: i64,
}

impl Step {
    pub fn new(question: &Question, step: rules::Step<Squares>) -> Self {
        let (white, captures) = (question.position.turn.is_top(), step.captured.count().into());
        Self { from: step.from, to: step.to, white, captures }
    }
}

fn geometry<T>(read: impl FnOnce(&Geometry) -> T) -> T {
    Call::with(|call| read(call.geometry()))
}

fn position<T>(read: impl FnOnce(&Position) -> T) -> T {
    Call::with(|call| read(&call.question().position))
}

fn size() -> i64 {
    geometry(Geometry::size).into()
}

fn off_the_board(what: &str, index: i64, range: std::ops::RangeInclusive<i64>) -> EvalAltResult {
    let (size, first, last) = (size(), range.start(), range.end());
    let message = format!(
        "{what} {index} is off the {size}x{size} board, whose {what}s are {first} to {last}"
    );
    EvalAltResult::ErrorIndexNotFound(message.into(), rhai::Position::NONE)
}

/// A row's or a column's index, if it is on the board.
fn line(what: &str, index: i64) -> Native<u32> {
    let range = 0..=size() - 1;
    if range.contains(&index) {
        Ok(index as u32)
    } else {
        Err(off_the_board(what, index, range).into())
    }
}

impl Row {
    fn piece(self, col: u32) -> Piece {
        let square = geometry(|geometry| geometry.square_at(self.0, col));
        Piece(square.and_then(|square| position(|position| position.piece_on(square))))
    }
}

impl IntoIterator for Grid {
    type Item = Row;
    type IntoIter = std::iter::Map<std::ops::Range<u32>, fn(u32) -> Row>;

    fn into_iter(self) -> Self::IntoIter {
        (0..size() as u32).map(Row)
    }
}

impl IntoIterator for Row {
    type Item = Piece;
    type IntoIter = std::vec::IntoIter<Piece>;

    fn into_iter(self) -> Self::IntoIter {
        (0..size() as u32).map(|col| self.piece(col)).collect::<Vec<_>>().into_iter()
    }
}

impl IntoIterator for Set {
    type Item = Square;
    type IntoIter = std::vec::IntoIter<Square>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.squares().collect::<Vec<_>>().into_iter()
    }
}

impl Set {
    fn shift(&mut self, rows: i64, cols: i64) -> Self {
        let moved = |line: u32, by: i64| u32::try_from(by.checked_add(line.into())?).ok();
        geometry(|g| {
            let to = |from| g.square_at(moved(g.row_of(from), rows)?, moved(g.col_of(from), cols)?);
            Self(self.0.squares().filter_map(to).collect())
        })
    }

    fn numbered(numbers: Array) -> Native<Self> {
        charge(numbers.len())?;
        let range = 1..=geometry(Geometry::square_count).into();
        let square = |number: &Dynamic| {
            let Ok(number) = number.as_int() else {
                return failure("`squares` takes an array of square numbers".to_owned());
            };
            let square = geometry(|geometry| geometry.numbered(u32::try_from(number).ok()?));
            square.ok_or_else(|| off_the_board("square", number, range.clone()).into())
        };
        numbers.iter().map(square).collect::<Native<_>>().map(Self)
    }
}

pub fn register(engine: &mut Engine) {
    engine.register_type_with_name::<Board>("Board").register_type_with_name::<Judge>("Judge");
    engine.register_type_with_name::<Grid>("Grid").register_type_with_name::<Row>("Row");
    engine.register_type_with_name::<Piece>("Piece").register_type_with_name::<Set>("Set");
    engine.register_type_with_name::<Square>("Square").register_type_with_name::<Step>("Step");
    method(engine, "updateLog", |_: Judge, value: Dynamic| call::log(&strings::show(&value)));
    register_board(engine);
    register_grid(engine);
    register_sets(engine);
    engine.register_get("from", |step: &mut Step| step.from);
    engine.register_get("to", |step: &mut Step| step.to);
    engine.register_get("white", |step: &mut Step| step.white);
    engine.register_get("captures", |step: &mut Step| step.captures);
}

/// Registers a method under its own name, and under one that no script can capture.
fn method<A: 'static, const N: usize, const X: bool, R: Variant + Clone, const F: bool>(
    engine: &mut Engine,
    name: &str,
    function: impl RhaiNativeFunc<A, N, X, R, F> + Copy + Send + Sync + 'static,
) {
    engine.register_fn(name, function).register_fn(format!("{}{name}", api::HIDDEN), function);
}

fn register_board(engine: &mut Engine) {
    let side = Side::from_top;
    method(engine, "getSize", |_: &mut Board| size());
    method(engine, "getMovesWhite", |_: &mut Board| position(|p| p.turn.is_top()));
    method(engine, "getPly", |_: &mut Board| Call::with(|s| i64::from(s.question().ply)));
    method(engine, "men", move |_: &mut Board, white| Set(position(|p| p.men(side(white)))));
    method(engine, "kings", move |_: &mut Board, white| Set(position(|p| p.kings_of(side(white)))));
    method(engine, "pieces", move |_: &mut Board, white| Set(position(|p| p.pieces(side(white)))));
    method(engine, "vacant", |_: &mut Board| {
        Set(geometry(Geometry::playable) ^ position(Position::occupied))
    });
    method(engine, "jumpers", move |_: &mut Board, white| {
        Call::with(|s| Set(s.rules.jumpers(&s.question().position, side(white))))
    });
    method(engine, "mobility", move |_: &mut Board, white| {
        Call::with(|s| s.rules.mobility(&s.question().position, side(white)) as i64)
    });
    method(engine, "row", |_: &mut Board, row| {
        line("row", row).map(|row| Set(geometry(|geometry| geometry.row(row))))
    });
    method(engine, "column", |_: &mut Board, col| {
        line("column", col).map(|col| Set(geometry(|geometry| geometry.column(col))))
    });
    method(engine, "squares", |_: &mut Board, numbers| Set::numbered(numbers));
}

fn register_grid(engine: &mut Engine) {
    engine.register_get("_board", |_: &mut Board| Grid);
    engine.register_indexer_get(|_: &mut Grid, row: i64| line("row", row).map(Row));
    engine.register_indexer_get(|row: &mut Row, col: i64| {
        line("column", col).map(|col| row.piece(col))
    });
    engine.register_iterator::<Grid>().register_iterator::<Row>();
    engine.register_fn("len", |_: &mut Grid| size()).register_get("len", |_: &mut Grid| size());
    engine.register_fn("len", |_: &mut Row| size()).register_get("len", |_: &mut Row| size());
    engine.register_get("empty", |piece: &mut Piece| piece.0.is_none());
    engine.register_get("king", |piece: &mut Piece| piece.0.is_some_and(|piece| piece.king));
    engine.register_get("white", |piece: &mut Piece| piece.0.is_some_and(|p| p.side.is_top()));
    register_equality::<Piece>(engine);
}

fn register_sets(engine: &mut Engine) {
    let (len, is_empty) =
        (|set: &mut Set| i64::from(set.0.count()), |set: &mut Set| set.0.is_empty());
    method(engine, "len", len);
    method(engine, "is_empty", is_empty);
    method(engine, "shift", Set::shift);
    method(engine, "contains", |set: &mut Set, square: Square| set.0.contains(square));
    engine.register_get("len", len).register_get("is_empty", is_empty).register_iterator::<Set>();
    engine.register_fn("&", |a: Set, b: Set| Set(a.0 & b.0));
    engine.register_fn("|", |a: Set, b: Set| Set(a.0 | b.0));
    engine.register_fn("^", |a: Set, b: Set| Set(a.0 ^ b.0));
    engine.register_fn("-", |a: Set, b: Set| Set(a.0 & !b.0));
    engine.register_get("row", |square: &mut Square| i64::from(geometry(|g| g.row_of(*square))));
    engine.register_get("col", |square: &mut Square| i64::from(geometry(|g| g.col_of(*square))));
    register_equality::<Set>(engine);
    register_equality::<Square>(engine);
}

fn register_equality<T: Variant + Clone + PartialEq>(engine: &mut Engine) {
    engine.register_fn("==", |a: T, b: T| a == b).register_fn("!=", |a: T, b: T| a != b);
}

/// How the log shows a value of one of the API's types.
pub fn show(value: &Dynamic) -> Option<String> {
    let number = |square| geometry(|geometry| geometry.number(square)).to_string();
    if let Some(set) = value.read_lock::<Set>() {
        Some(format!("{{{}}}", set.0.squares().map(number).collect::<Vec<_>>().join(", ")))
    } else if let Some(square) = value.read_lock::<Square>() {
        Some(format!("square {}", number(*square)))
    } else if let Some(step) = value.read_lock::<Step>() {
        Some(format!("{} to {}", number(step.from), number(step.to)))
    } else if let Some(piece) = value.read_lock::<Piece>() {
        let rank = |king| if king { "king" } else { "man" };
        Some(piece.0.map_or("empty".to_owned(), |p| format!("{} {}", p.side, rank(p.king))))
    } else if let Some(row) = value.read_lock::<Row>() {
        Some(format!("row {}", row.0))
    } else if value.is::<Board>() || value.is::<Grid>() {
        Some(Call::with(|call| call.rules.fen(&call.question().position)))
    } else {
        value.is::<Judge>().then(|| "Judge".to_owned())
    }
}
