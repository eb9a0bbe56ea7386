//! Decoding the files and words that people write, and escaping and saving what we write.

mod choice;
mod decode;
mod diagnostic;
mod digest;
mod draft;
mod duration;
pub mod escape;
mod number;
pub mod shell;
mod shorten;
mod suggest;
mod unpacked;
mod writer;

pub use choice::{ChoiceError, choose, parse_switch};
pub use decode::{
    Decoded, LOST_LETTER, LostLetters, decode, encode_like, read, read_bytes, read_lossy,
};
pub use diagnostic::{Details, Diagnostic, FailingPosition, Severity, TextFile, summary_of};
pub use digest::Digest;
pub use draft::{Draft, Kept, cannot_write, rename, save, sync};
pub use duration::{format_duration, parse_duration, roughly};
pub use number::{NumberError, counted, grouped, parse_whole};
pub use shorten::shorten;
pub use suggest::{closest, did_you_mean, quoted_list};
pub use unpacked::{UNPACKED_FOLDER, as_shown, is_unpacked, shown};
pub use writer::{Writer, is_same};

pub use crate::choices;
