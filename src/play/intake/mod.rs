//! Takes in a class: a course site's export, a folder of submissions, or one student's own work.
//!
//! Every student comes out once, with an entry or with the reason that there is none.
//!
//! | step | in |
//! |---|---|
//! | unpack a zip, within the limits | `archive`, `unpacker` |
//! | tell a class from one student's project | `layout` |
//! | find what each student sent | `sites` for an export, `plain` for any other class |
//! | find the entry in it | `search`, `choice`, `handouts` |

mod archive;
mod choice;
mod code;
mod files;
mod handouts;
mod layout;
mod names;
mod plain;
mod reader;
mod search;
mod sites;
mod student;
mod submission;
#[cfg(test)]
mod tests;
mod unpacker;

pub use code::{holds_entry, imports};
pub use files::{check_playable, is_named_after, is_zip};
pub use reader::{read_class, read_student};
pub use sites::Site;
pub use student::{ClassSubmissions, Entry, Student};
pub use unpacker::{Unpacked, Unpacker, unpack};
