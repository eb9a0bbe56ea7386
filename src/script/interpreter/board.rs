//! The board, its pieces and sets of squares, as a script sees them. All are small read-only
//! handles on the thread's call.

use plylab_engine::board::{BoardSize, Geometry, Position, Side, Square, Squares, Word};
use plylab_engine::rules;
use rhai::{Array, Dynamic, Engine, EvalAltResult, NativeCallContext, Variant};

use super::call::{Call, Question};
use super::native::{Native, charge, failure};
use super::tables::List;
use crate::api::{self, Field, Read};
use crate::table::ConstantTable;

#[derive(Clone, Copy)]
pub struct Board;

#[derive(Clone, Copy)]
pub struct Judge;

/// `board._board`
#[derive(Clone, Copy)]
pub struct Grid;

#[derive(Clone, Copy)]
pub struct Row(u32);

/// `board._board[row][col]`
#[derive(Clone, Copy)]
pub struct Piece {
    contents: Option<plylab_engine::board::Piece>,
    /// `None` if it is not playable.
    square: Option<Square>,
}

impl PartialEq for Piece {
    fn eq(&self, other: &Self) -> bool {
        self.contents == other.contents
    }
}

impl Piece {
    fn is_white(self, reader: rhai::Position) -> bool {
        match (self.contents, self.square) {
            (Some(piece), _) => piece.side.is_top(),
            (None, Some(square)) => Call::with(|call| {
                call.watch.as_mut().is_some_and(|watch| watch.colour_of_empty(square, reader))
            }),
            (None, None) => false,
        }
    }
}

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

/// The board's side. An oblong board has no one size.
pub fn size() -> Native<i64> {
    match geometry(Geometry::size) {
        size if size.is_square() => Ok(size.rows.into()),
        size => failure(api::no_one_size(size)),
    }
}

pub fn mobility(position: &Position, white: bool) -> i64 {
    Call::with(|call| call.rules.mobility(position, Side::from_top(white)) as i64)
}

pub fn targets(position: &Position, white: bool) -> Set {
    Call::with(|call| Set(call.rules.targets(position, Side::from_top(white))))
}

#[derive(Clone, Copy)]
pub enum Axis {
    Rows,
    Columns,
}

impl Axis {
    fn noun(self) -> &'static str {
        match self {
            Self::Rows => "row",
            Self::Columns => "column",
        }
    }

    pub fn length(self) -> i64 {
        match self {
            Self::Rows => geometry(Geometry::rows).into(),
            Self::Columns => geometry(Geometry::columns).into(),
        }
    }
}

fn off_the_board(what: &str, index: i64, range: std::ops::RangeInclusive<i64>) -> EvalAltResult {
    let (BoardSize { columns, rows }, first, last) =
        (geometry(Geometry::size), range.start(), range.end());
    let message = format!(
        "{what} {index} is off the {columns}x{rows} board, whose {what}s are {first} to {last}"
    );
    EvalAltResult::ErrorIndexNotFound(message.into(), rhai::Position::NONE)
}

/// A row's or a column's index, if it is on the board.
fn line(axis: Axis, index: i64) -> Native<u32> {
    let range = 0..=axis.length() - 1;
    if range.contains(&index) {
        Ok(index as u32)
    } else {
        Err(off_the_board(axis.noun(), index, range).into())
    }
}

/// The rows or the columns of a block, if all of them are on the board.
fn lines(axis: Axis, first: i64, count: i64) -> Native<std::ops::Range<u32>> {
    if count < 0 {
        return failure(format!("a block cannot have {count} {}s", axis.noun()));
    }
    let end = first.saturating_add(count);
    if first < 0 || end > axis.length() {
        let outside = if first < 0 { first } else { first.max(end - 1) };
        return Err(off_the_board(axis.noun(), outside, 0..=axis.length() - 1).into());
    }
    Ok(first as u32..end as u32)
}

impl Row {
    fn piece(self, col: u32) -> Piece {
        let square = geometry(|geometry| geometry.square_at(self.0, col));
        let contents = square.and_then(|square| position(|position| position.piece_on(square)));
        Piece { contents, square }
    }
}

impl IntoIterator for Grid {
    type Item = Row;
    type IntoIter = std::iter::Map<std::ops::Range<u32>, fn(u32) -> Row>;

    fn into_iter(self) -> Self::IntoIter {
        (0..geometry(Geometry::rows)).map(Row)
    }
}

impl IntoIterator for Row {
    type Item = Piece;
    type IntoIter = std::vec::IntoIter<Piece>;

    fn into_iter(self) -> Self::IntoIter {
        (0..geometry(Geometry::columns)).map(|col| self.piece(col)).collect::<Vec<_>>().into_iter()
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
    /// As many words as this board's sets take.
    pub fn limbs(&self, geometry: &Geometry) -> &[u64] {
        &self.0.0[..geometry.limbs()]
    }

    fn shift(&mut self, rows: i64, cols: i64) -> Self {
        let moved = |line: u32, by: i64| u32::try_from(by.checked_add(line.into())?).ok();
        geometry(|g| {
            let to = |from| g.square_at(moved(g.row_of(from), rows)?, moved(g.col_of(from), cols)?);
            Self(self.0.squares().filter_map(to).collect())
        })
    }

    fn turned(&mut self) -> Self {
        geometry(|g| {
            let (last_row, last_col) = (g.rows() - 1, g.columns() - 1);
            let to = |from| g.square_at(last_row - g.row_of(from), last_col - g.col_of(from));
            Self(self.0.squares().filter_map(to).collect())
        })
    }

    fn block(row: i64, col: i64, rows: i64, cols: i64) -> Native<Self> {
        let (rows, cols) = (lines(Axis::Rows, row, rows)?, lines(Axis::Columns, col, cols)?);
        let places = rows.flat_map(|row| cols.clone().map(move |col| (row, col)));
        Ok(Self(geometry(|g| places.filter_map(|(row, col)| g.square_at(row, col)).collect())))
    }

    /// A digit for each square, the first being the lowest: the place of the first of `sets` that
    /// holds it, or 0.
    fn pattern(self, sets: &[Self]) -> Native<i64> {
        let (base, digits) = (sets.len() as i64 + 1, self.0.count());
        if (base as u64).checked_pow(digits).is_none_or(|patterns| patterns > 1 << 63) {
            return failure(format!(
                "`pattern` has too many digits for an integer: {digits} in base {base}"
            ));
        }
        let digit = |square| {
            sets.iter().position(|set| set.0.contains(square)).map_or(0, |place| place as i64 + 1)
        };
        Ok(self.0.squares().zip(0..).map(|(square, place)| digit(square) * base.pow(place)).sum())
    }

    fn numbered(numbers: &impl List) -> Native<Self> {
        charge(numbers.length())?;
        let range = 1..=geometry(Geometry::square_count).into();
        let square = |number: &Dynamic| {
            let Ok(number) = number.as_int() else {
                return failure("`squares` takes an array of square numbers".to_owned());
            };
            let square = geometry(|geometry| geometry.numbered(u32::try_from(number).ok()?));
            square.ok_or_else(|| off_the_board("square", number, range.clone()).into())
        };
        (0..numbers.length())
            .map(|place| numbers.look(place, square))
            .collect::<Native<_>>()
            .map(Self)
    }
}

/// The types' names, indexing, iteration and operators.
pub fn register_types(engine: &mut Engine) {
    engine.register_type_with_name::<Board>("Board").register_type_with_name::<Judge>("Judge");
    engine.register_type_with_name::<Grid>("Grid").register_type_with_name::<Row>("Row");
    engine.register_type_with_name::<Piece>("Piece").register_type_with_name::<Set>("Set");
    engine.register_type_with_name::<Square>("Square").register_type_with_name::<Step>("Step");
    engine.register_indexer_get(|_: &mut Grid, row: i64| line(Axis::Rows, row).map(Row));
    engine.register_indexer_get(|row: &mut Row, col: i64| {
        line(Axis::Columns, col).map(|col| row.piece(col))
    });
    engine.register_iterator::<Grid>().register_iterator::<Row>().register_iterator::<Set>();
    engine.register_fn("&", |a: Set, b: Set| Set(a.0 & b.0));
    engine.register_fn("|", |a: Set, b: Set| Set(a.0 | b.0));
    engine.register_fn("^", |a: Set, b: Set| Set(a.0 ^ b.0));
    engine.register_fn("-", |a: Set, b: Set| Set(a.0 & !b.0));
    register_equality::<Piece>(engine);
    register_equality::<Set>(engine);
    register_equality::<Square>(engine);
}

pub fn register_method<'e>(
    engine: &'e mut Engine,
    name: &str,
    method: api::Board,
) -> &'e mut Engine {
    use api::Board::*;
    let of_a_side = |read: fn(&Position, Side) -> plylab_engine::board::Squares| {
        move |_: &mut Board, white| Set(position(|p| read(p, Side::from_top(white))))
    };
    match method {
        GetSize => engine.register_fn(name, |_: &mut Board| size()),
        GetRows => engine.register_fn(name, |_: &mut Board| Axis::Rows.length()),
        GetColumns => engine.register_fn(name, |_: &mut Board| Axis::Columns.length()),
        GetMovesWhite => engine.register_fn(name, |_: &mut Board| position(|p| p.turn.is_top())),
        GetPly => {
            engine.register_fn(name, |_: &mut Board| Call::with(|s| i64::from(s.question().ply)))
        }
        Men => engine.register_fn(name, of_a_side(|p, side| p.men(side))),
        Kings => engine.register_fn(name, of_a_side(|p, side| p.kings_of(side))),
        Pieces => engine.register_fn(name, of_a_side(|p, side| p.pieces(side))),
        Vacant => engine.register_fn(name, |_: &mut Board| {
            Set(geometry(Geometry::playable) ^ position(Position::occupied))
        }),
        Jumpers => engine.register_fn(name, |_: &mut Board, white| {
            Call::with(|s| Set(s.rules.jumpers(&s.question().position, Side::from_top(white))))
        }),
        Mobility => {
            engine.register_fn(name, |_: &mut Board, white| mobility(&position(|p| *p), white))
        }
        Targets => {
            engine.register_fn(name, |_: &mut Board, white| targets(&position(|p| *p), white))
        }
        Row => engine.register_fn(name, |_: &mut Board, row| {
            line(Axis::Rows, row).map(|row| Set(geometry(|geometry| geometry.row(row))))
        }),
        Column => engine.register_fn(name, |_: &mut Board, col| {
            line(Axis::Columns, col).map(|col| Set(geometry(|geometry| geometry.column(col))))
        }),
        Squares => engine
            .register_fn(name, |_: &mut Board, numbers: Array| Set::numbered(&numbers))
            .register_fn(name, |_: &mut Board, numbers: ConstantTable| Set::numbered(&numbers)),
        Block => engine.register_fn(name, |_: &mut Board, row, col, rows, cols| {
            Set::block(row, col, rows, cols)
        }),
    }
}

pub fn register_set_method<'e>(
    engine: &'e mut Engine,
    name: &str,
    method: api::Set,
) -> &'e mut Engine {
    match method {
        api::Set::Shift => engine.register_fn(name, Set::shift),
        api::Set::Turned => engine.register_fn(name, Set::turned),
        api::Set::Pattern => engine
            .register_fn(name, |region: Set, a| region.pattern(&[a]))
            .register_fn(name, |region: Set, a, b| region.pattern(&[a, b]))
            .register_fn(name, |region: Set, a, b, c| region.pattern(&[a, b, c]))
            .register_fn(name, |region: Set, a, b, c, d| region.pattern(&[a, b, c, d])),
    }
}

pub fn register_reader<'e>(engine: &'e mut Engine, name: &str, function: Read) -> &'e mut Engine {
    match function {
        Read::Len => engine
            .register_fn(name, |set: &mut Set| i64::from(set.0.count()))
            .register_fn(name, |_: &mut Grid| Axis::Rows.length())
            .register_fn(name, |_: &mut Row| Axis::Columns.length()),
        Read::IsEmpty => engine.register_fn(name, |set: &mut Set| set.0.is_empty()),
        Read::Contains => engine.register_fn(name, |set: &mut Set, s: Square| set.0.contains(s)),
        _ => engine,
    }
}

pub fn register_field<'e>(engine: &'e mut Engine, name: &str, field: Field) -> &'e mut Engine {
    let of_a_square = |read: fn(&Geometry, Square) -> u32| {
        move |square: &mut Square| i64::from(geometry(|geometry| read(geometry, *square)))
    };
    match field {
        Field::Grid => engine.register_fn(name, |_: &mut Board| Grid),
        Field::Empty => engine.register_fn(name, |piece: &mut Piece| piece.contents.is_none()),
        Field::King => {
            engine.register_fn(name, |piece: &mut Piece| piece.contents.is_some_and(|p| p.king))
        }
        Field::White => engine
            .register_fn(name, |context: NativeCallContext, piece: &mut Piece| {
                piece.is_white(context.call_position())
            })
            .register_fn(name, |step: &mut Step| step.white),
        Field::Row => engine.register_fn(name, of_a_square(|g, square| g.row_of(square))),
        Field::Col => engine.register_fn(name, of_a_square(|g, square| g.col_of(square))),
        Field::Number => engine.register_fn(name, of_a_square(|g, square| g.number(square))),
        Field::From => engine.register_fn(name, |step: &mut Step| step.from),
        Field::To => engine.register_fn(name, |step: &mut Step| step.to),
        Field::Captures => engine.register_fn(name, |step: &mut Step| step.captures),
    }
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
        Some(piece.contents.map_or("empty".to_owned(), |p| format!("{} {}", p.side, rank(p.king))))
    } else if let Some(row) = value.read_lock::<Row>() {
        Some(format!("row {}", row.0))
    } else if value.is::<Board>() || value.is::<Grid>() {
        Some(Call::with(|call| call.rules.fen(&call.question().position)))
    } else {
        value.is::<Judge>().then(|| "Judge".to_owned())
    }
}
