use crate::error::{check, check_length, Error, Result};
use crate::handle::{c_path, count, optional, Handle};
use crate::nodes::{Listed, Texts};
use crate::{ffi, Model, Name, Options, Side};
use std::path::Path;

/// When each row of a batch happened. Every batch must make the same choice.
#[derive(Clone, Copy, Debug)]
pub enum Clock<'a> {
    /// Unix seconds, or the unit that the option `time_unit` gives.
    Times(&'a [f64]),
    /// The numbers of snapshots.
    Snapshots(&'a [i64]),
    /// The batch is one snapshot.
    Untimed,
}

/// Rows of source, target, time and weight as they were given, and optional node features.
#[derive(Debug)]
pub struct Edges(pub(crate) Handle<ffi::Edges>);

impl Edges {
    /// No rows yet. Reads the option `bipartite`.
    pub fn new(options: &Options) -> Result<Self> {
        // SAFETY: the functions are a pair.
        unsafe {
            Handle::new(ffi::dynemb_edges_free, |out| {
                ffi::dynemb_edges_create(options.0.get(), out)
            })
        }
        .map(Self)
    }

    /// No rows yet, to be read as those of the model's fit were: by its columns, formats and sides.
    pub fn for_model(model: &Model, options: &Options) -> Result<Self> {
        // SAFETY: the functions are a pair.
        unsafe {
            Handle::new(ffi::dynemb_edges_free, |out| {
                ffi::dynemb_edges_create_for(model.0.get(), options.0.get(), out)
            })
        }
        .map(Self)
    }

    /// How many rows with a missing end the option `missing` has left out.
    pub fn skipped(&self) -> usize {
        // SAFETY: the handle is live.
        unsafe { ffi::dynemb_edges_skipped(self.0.get()) as usize }
    }

    /// The rows of a table, plain or gzipped.
    pub fn from_file(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let mut edges = Self::new(options)?;
        edges.read(path, options).map(|()| edges)
    }

    /// A table of a node and its labels, for [`Sequence::evaluate`](crate::Sequence::evaluate).
    pub fn from_labels(path: impl AsRef<Path>) -> Result<Self> {
        let mut labels = Self::new(&Options::new()?.with("bipartite", true)?)?;
        // SAFETY: the path outlives the call.
        check(unsafe {
            ffi::dynemb_edges_read_labels(labels.0.get_mut(), c_path(path)?.as_ptr())
        })?;
        Ok(labels)
    }

    /// Appends a table.
    pub fn read(&mut self, path: impl AsRef<Path>, options: &Options) -> Result<()> {
        let path = c_path(path)?;
        // SAFETY: the path outlives the call.
        check(unsafe { ffi::dynemb_edges_read(self.0.get_mut(), path.as_ptr(), options.0.get()) })
    }

    /// Appends a batch of rows. Without weights, each is 1.
    pub fn add<N: Name>(
        &mut self,
        sources: &[N],
        targets: &[N],
        clock: Clock<'_>,
        weights: Option<&[f64]>,
    ) -> Result<()> {
        let (times, snapshots) = match clock {
            Clock::Times(times) => (Some(times), None),
            Clock::Snapshots(snapshots) => (None, Some(snapshots)),
            Clock::Untimed => (None, None),
        };
        let rows = sources.len();
        check_length("targets", targets.len(), rows)?;
        check_length("times", times.map_or(rows, <[_]>::len), rows)?;
        check_length("snapshots", snapshots.map_or(rows, <[_]>::len), rows)?;
        check_length("weights", weights.map_or(rows, <[_]>::len), rows)?;
        let (edges, rows) = (self.0.get_mut(), count(sources));
        let (times, snapshots, weights) = (optional(times), optional(snapshots), optional(weights));
        // SAFETY: every array is null or has `rows` entries.
        check(unsafe {
            match (&N::list(sources)?, &N::list(targets)?) {
                (Listed::Ids(from), Listed::Ids(to)) => {
                    let (from, to) = (from.as_ptr(), to.as_ptr());
                    ffi::dynemb_edges_add_ids(edges, rows, from, to, times, snapshots, weights)
                }
                (Listed::Texts(from), Listed::Texts(to)) => {
                    let (from, to) = (from.pointers.as_ptr(), to.pointers.as_ptr());
                    ffi::dynemb_edges_add(edges, rows, from, to, times, snapshots, weights)
                }
                _ => unreachable!("one type of name has one form"),
            }
        })
    }

    /// Gives nodes their features, from a table of a node and its numbers.
    pub fn read_features(&mut self, path: impl AsRef<Path>) -> Result<()> {
        // SAFETY: the path outlives the call.
        check(unsafe { ffi::dynemb_edges_read_features(self.0.get_mut(), c_path(path)?.as_ptr()) })
    }

    /// Gives nodes their features: `width` values for each name in turn.
    pub fn add_features(
        &mut self,
        side: Side,
        names: &[impl AsRef<str>],
        width: usize,
        values: &[f32],
    ) -> Result<()> {
        check_length("values", values.len(), names.len().saturating_mul(width))?;
        let width = width.try_into().map_err(|_| Error::bad_argument("the width is too large"))?;
        let (edges, texts) = (self.0.get_mut(), Texts::new(names)?);
        let (size, names) = (count(names), texts.pointers.as_ptr());
        // SAFETY: there are `size` names, and `size` x `width` values.
        check(unsafe {
            ffi::dynemb_edges_add_features(edges, side as i32, size, names, width, values.as_ptr())
        })
    }
}
