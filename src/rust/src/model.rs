use crate::error::{check, check_length, respelled, Result};
use crate::handle::{c_path, count, optional, text, Handle};
use crate::nodes::Listed;
use crate::progress::with_progress;
use crate::{ffi, Edges, Name, Nodes, Options, Progress, Row, Sequence};
use std::{path::Path, ptr};

/// A fitted link forecaster, with the vectors of DyLFG or RNNE or with none. Threads can share it
/// for queries.
#[derive(Debug)]
pub struct Model(pub(crate) Handle<ffi::Model>);

/// What an update did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Update {
    /// How many rows counted.
    pub taken: i64,
    /// The batch had been applied before, and so changed nothing.
    pub repeated: bool,
}

type WriteBytes = unsafe extern "C" fn(*const ffi::Model, *mut u8, i64, *mut i64) -> i32;

impl Model {
    /// Trains the model that the option `model` names.
    pub fn fit(sequence: &Sequence, options: &Options, progress: impl Progress) -> Result<Self> {
        // SAFETY: the functions are a pair.
        with_progress(progress, |callback, context| unsafe {
            Handle::new(ffi::dynemb_model_free, |out| {
                ffi::dynemb_fit(sequence.0.get(), options.0.get(), callback, context, out)
            })
        })
        .map(Self)
    }

    /// Advances by new rows or, with none, to the option `until`.
    pub fn update(
        &mut self,
        edges: Option<&Edges>,
        options: &Options,
        progress: impl Progress,
    ) -> Result<Update> {
        let (model, options) = (self.0.get_mut(), options.0.get());
        let edges = edges.map_or(ptr::null(), |edges| edges.0.get());
        let (mut taken, mut repeated) = (0, 0);
        // SAFETY: the model is borrowed mutably.
        check(with_progress(progress, |callback, context| unsafe {
            ffi::dynemb_model_update(
                model,
                edges,
                options,
                callback,
                context,
                &mut taken,
                &mut repeated,
            )
        }))?;
        Ok(Update { taken, repeated: repeated != 0 })
    }

    /// What the last update wants the user to know, if anything.
    pub fn notice(&self) -> Option<String> {
        // SAFETY: the text lasts until the model changes, and is copied at once.
        unsafe {
            let notice = ffi::dynemb_model_notice(self.0.get());
            (!notice.is_null()).then(|| respelled(&text(notice)))
        }
    }

    /// Takes events into the history at once and in order, without training. Periods that they
    /// close are learned from by the next [`update`](Self::update). Without weights, each is 1.
    pub fn observe<N: Name>(
        &mut self,
        sources: &[N],
        targets: &[N],
        times: &[f64],
        weights: Option<&[f64]>,
        options: &Options,
    ) -> Result<()> {
        let rows = sources.len();
        check_length("targets", targets.len(), rows)?;
        check_length("times", times.len(), rows)?;
        check_length("weights", weights.map_or(rows, <[_]>::len), rows)?;
        let (model, options, rows) = (self.0.get_mut(), options.0.get(), count(sources));
        let (times, weights) = (times.as_ptr(), optional(weights));
        // SAFETY: every array is null or has `rows` entries.
        check(unsafe {
            match (&N::list(sources)?, &N::list(targets)?) {
                (Listed::Ids(from), Listed::Ids(to)) => {
                    let (from, to) = (from.as_ptr(), to.as_ptr());
                    ffi::dynemb_model_observe_ids(model, options, rows, from, to, times, weights)
                }
                (Listed::Texts(from), Listed::Texts(to)) => {
                    let (from, to) = (from.pointers.as_ptr(), to.pointers.as_ptr());
                    ffi::dynemb_model_observe_names(model, options, rows, from, to, times, weights)
                }
                _ => unreachable!("one type of name has one form"),
            }
        })
    }

    /// As [`observe`](Self::observe), for rows such as a file's.
    pub fn observe_edges(&mut self, edges: &Edges, options: &Options) -> Result<()> {
        // SAFETY: the model is borrowed mutably.
        check(unsafe {
            ffi::dynemb_model_observe(self.0.get_mut(), edges.0.get(), options.0.get())
        })
    }

    /// Observes the rows, and gives how unexpected each was: -ln of its
    /// [`score_next`](Self::score_next) just before. A row that is no event gives NaN.
    pub fn surprise(&mut self, edges: &Edges, options: &Options) -> Result<Vec<f64>> {
        let (model, edges, options) = (self.0.get_mut(), edges.0.get(), options.0.get());
        // SAFETY: the model is borrowed mutably, and the capacity is the buffer's.
        unsafe {
            let rows = ffi::dynemb_edges_count(edges);
            let mut surprises = vec![0.0; rows as usize];
            check(ffi::dynemb_model_surprise(model, edges, options, surprises.as_mut_ptr(), rows))?;
            Ok(surprises)
        }
    }

    /// Takes nodes out. The others keep their order and close the gaps in the rows.
    pub fn remove(&mut self, nodes: &[Row], options: &Options) -> Result<()> {
        // SAFETY: the count is the slice's, and the library checks the rows.
        check(unsafe {
            ffi::dynemb_model_remove(
                self.0.get_mut(),
                options.0.get(),
                count(nodes),
                nodes.as_ptr(),
            )
        })
    }

    /// Every node seen so far.
    pub fn nodes(&self) -> Nodes<'_> {
        // SAFETY: the result borrows `self`.
        unsafe { Nodes::new(ffi::dynemb_model_nodes(self.0.get())) }
    }

    /// Its nodes, snapshots, window, options and so on, as a JSON object.
    pub fn describe(&self) -> Result<String> {
        let json = self.sized_bytes(ffi::dynemb_model_describe)?;
        Ok(String::from_utf8_lossy(&json).trim_end_matches('\0').to_owned())
    }

    /// Writes a model file, which the command and the other bindings read too.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        // SAFETY: the path outlives the call.
        check(unsafe { ffi::dynemb_model_save(self.0.get(), c_path(path)?.as_ptr()) })
    }

    /// Reads a model file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = c_path(path)?;
        // SAFETY: the functions are a pair.
        unsafe {
            Handle::new(ffi::dynemb_model_free, |out| ffi::dynemb_model_load(path.as_ptr(), out))
        }
        .map(Self)
    }

    /// A model file's bytes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.sized_bytes(ffi::dynemb_model_to_bytes)
    }

    /// Reads a model file's bytes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        // SAFETY: the functions are a pair, and the size is the slice's.
        unsafe {
            Handle::new(ffi::dynemb_model_free, |out| {
                ffi::dynemb_model_from_bytes(bytes.as_ptr(), count(bytes), out)
            })
        }
        .map(Self)
    }

    fn sized_bytes(&self, write: WriteBytes) -> Result<Vec<u8>> {
        let mut size = 0;
        // SAFETY: a null buffer asks for the size alone.
        check(unsafe { write(self.0.get(), ptr::null_mut(), 0, &mut size) })?;
        let mut bytes = vec![0; size as usize];
        // SAFETY: the capacity is the buffer's.
        check(unsafe { write(self.0.get(), bytes.as_mut_ptr(), count(&bytes), &mut size) })?;
        Ok(bytes)
    }
}
