//! Games that pages follow as the game loop plays them, and the people who move on those pages.

mod broadcast;
mod log;
mod person;
mod question;
mod record;
mod standings;

pub use broadcast::Broadcast;
pub use log::{GameLog, GamesSeen, GamesUpdate};
pub use person::{PageInterface, PersonFactory};
pub use question::{Question, Reply};
pub use record::ShownGame;
