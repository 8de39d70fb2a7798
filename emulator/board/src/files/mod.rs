//! Finding files, reading them within a limit, and writing them whole or not at all.

mod folders;
mod paths;
pub(crate) mod png;
mod read;
mod write;

pub(crate) use self::folders::{list, walk};
pub use self::paths::has_extension;
pub(crate) use self::paths::{folder_of, full, relative, resolve, resolve_at};
pub(crate) use self::read::{MAX_FIRMWARE_BYTES, modification_time, read, read_source};
pub use self::write::write_atomically;
