//! Players, and the one loop that plays a game between two of them.

mod entrant;
mod game;
mod human;
mod keys;
mod lines;
mod lookup;
mod names;
mod player;
mod random;
pub mod remote;
mod spec;
mod stage;
#[cfg(test)]
mod tests;
mod thinker;

pub use entrant::Entrant;
pub use game::{Contest, FinishedGame, Observer, Unobserved, play_game};
pub use keys::{Keys, Span, Timeout};
pub use lookup::{load_heuristic, setup_for, terms_of};
pub use names::name_players;
pub use player::{
    Action, Answer, Farewell, Forfeit, Parlour, Player, Seating, Sitting, Thought, Turn,
};
pub use spec::{PlayerSpec, Who};
pub use stage::{Stage, Venue};
pub use thinker::{Mind, Thinker};
