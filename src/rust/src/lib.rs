//! Node vectors, link forecasts and drift flags for networks that change over time.
//!
//! ```
//! use dynemb::{Clock, Edges, Model, Options, Sequence, Side};
//!
//! let options = Options::new()?.with("epochs", 5)?;
//! let mut edges = Edges::new(&options)?;
//! let (from, to) = (["ann", "bob", "ann", "cy"], ["bob", "cy", "bob", "ann"]);
//! edges.add(&from, &to, Clock::Snapshots(&[0, 0, 1, 1]), None)?;
//! let model = Model::fit(&Sequence::new(&edges, &options)?, &options, dynemb::quiet)?;
//!
//! let ann = model.nodes().find(Side::Source, &["ann"])?;
//! let links = model.predict(Some(&ann), None, 2, &options)?;
//! assert_eq!(links.len(), 2);
//! # Ok::<(), dynemb::Error>(())
//! ```
//!
//! Nodes are addressed by row, as in C; [`Nodes`] turns names into rows and back.

mod edges;
mod error;
mod evidence;
mod ffi;
mod handle;
mod model;
mod nodes;
mod options;
mod progress;
mod queries;
mod sequence;

pub use edges::{Clock, Edges};
pub use error::{Error, ErrorKind, Result};
pub use evidence::Evidence;
pub use model::{Model, Update};
pub use nodes::{Name, Nodes, Row, Side};
pub use options::Options;
pub use progress::{quiet, Progress};
pub use queries::{Drift, Link};
pub use sequence::{EdgeList, Measurement, Sequence};

/// The C library's version, as "major.minor.patch".
pub fn version() -> String {
    // SAFETY: the library returns a constant string.
    unsafe { handle::text(ffi::dynemb_version()) }.into_owned()
}
