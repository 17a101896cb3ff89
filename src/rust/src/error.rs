use crate::{ffi, handle::text};
use std::{ffi::CString, fmt};

/// The statuses of dynemb.h.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Slices that differ in length, a NUL in a string.
    BadArgument,
    /// An unknown name, a value out of range, options that conflict.
    BadOption,
    /// Input that is malformed, ambiguous or unfit for the job.
    BadData,
    /// A name or a row that is not among the nodes.
    UnknownNode,
    /// The system could not open, read or write a file.
    File,
    /// A model file that is damaged, or from a newer release.
    BadModel,
    /// The library could not allocate.
    NoMemory,
    /// Input past a stated limit.
    OverLimit,
    /// Training produced a number that is not finite.
    Diverged,
    /// The progress function asked to stop.
    Cancelled,
    /// A status that this crate does not know.
    Other,
}

/// A failure, with a message that names its cause. A failed call changes nothing.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The result of a call into the library.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// What kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn bad_argument(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::BadArgument, message: message.into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

pub(crate) fn check(status: i32) -> Result<()> {
    let kind = match status {
        0 => return Ok(()),
        1 => ErrorKind::BadArgument,
        2 => ErrorKind::BadOption,
        3 => ErrorKind::BadData,
        4 => ErrorKind::UnknownNode,
        6 => ErrorKind::File,
        7 => ErrorKind::BadModel,
        8 => ErrorKind::NoMemory,
        9 => ErrorKind::OverLimit,
        10 => ErrorKind::Diverged,
        11 => ErrorKind::Cancelled,
        _ => ErrorKind::Other,
    };
    // SAFETY: the message lasts until this thread's next call, and is copied at once.
    let message = unsafe { text(ffi::dynemb_last_error()) }.into_owned();
    Err(Error { kind, message: respelled(&message) })
}

/// A message of the library, with each `name=value` in it spelled as `Options::with` takes it.
pub(crate) fn respelled(message: &str) -> String {
    let Ok(terminated) = CString::new(message) else { return message.to_owned() };
    let (mut name, mut value) = (0, 0);
    // SAFETY: the string outlives the call.
    let at = unsafe { ffi::dynemb_message_option(terminated.as_ptr(), &mut name, &mut value) };
    let Ok(at) = usize::try_from(at) else { return message.to_owned() };
    let (mention, rest) = message[at + 1..].split_at((name + 1 + value) as usize);
    let spelled = match mention.split_once('=') {
        Some((name, value)) => format!("`with({name:?}, {value:?})`"),
        None => format!("`{mention}`"),
    };
    format!("{}{spelled}{}", &message[..at], respelled(&rest[1..]))
}

/// C reads the same number of entries from each of several slices.
pub(crate) fn check_length(what: &str, length: usize, expected: usize) -> Result<()> {
    if length == expected {
        return Ok(());
    }
    Err(Error::bad_argument(format!("there are {length} {what}, but {expected} are needed")))
}
