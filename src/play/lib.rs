//! Players, and the one loop that plays a game between two of them.

pub mod bots;
mod class_list;
mod config;
pub mod confine;
mod entrant;
mod explorer;
mod game;
mod host;
mod human;
mod intake;
mod keys;
mod lines;
mod loader;
mod lookup;
mod mcts;
mod names;
mod ownership;
mod perfect;
mod player;
mod random;
pub mod remote;
mod searcher;
mod spec;
#[cfg(test)]
mod tests;
mod time_control;
mod time_manager;
mod traces;

pub use class_list::ClassList;
pub use config::{Config, Venue};
pub use confine::is_confined;
pub use entrant::Entrant;
pub use explorer::Exploration;
pub use game::{FinishedGame, GameSetup, Observer, Opinion, Unobserved, play_game};
pub use host::{Host, Supervisor};
pub use human::HumanInterface;
pub use intake::{ClassSubmissions, Entry, Site, Student, Unpacked, is_zip, unpack};
pub use keys::{ClockKey, Keys, OnError};
pub use loader::Loader;
pub use lookup::{load_heuristic, load_script, setup_for, terms_of};
pub use mcts::MonteCarlo;
pub use names::{Unnamed, name_players};
pub use player::{
    Action, AfterGame, Decision, Forfeit, MoveInfo, NewGame, Player, PlayerFactory, Turn,
};
pub use searcher::{SearchPlayer, Searcher};
pub use spec::{PlayerSpec, Who};
pub use time_control::{Bank, Deadline, TimeControl};
pub use time_manager::{MovePlan, Pacing, TimeManager};

#[cfg(test)]
#[global_allocator]
static ALLOCATOR: plylab_script::MeteredAllocator = plylab_script::MeteredAllocator;
