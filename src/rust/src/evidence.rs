//! Why a link is likely.

use crate::error::{check, Result};
use crate::handle::count;
use crate::{ffi, Link, Model, Row};

/// What the score of a link rests on.
#[derive(Clone, Debug, PartialEq)]
pub struct Evidence {
    /// From the source to the target, or between them if the model is undirected.
    pub events: i64,
    /// From the target to the source.
    pub reverse_events: i64,
    /// Of `events`, in the unit that [`Model::observe`] takes.
    pub last_time: Option<f64>,
    /// The events that the target received, fading over about a period.
    pub target_popularity: f64,
    /// Of the shortest other paths between the two: 2, 3, or 0 for none.
    pub steps: i32,
    /// The source's partners on the strongest few of those.
    pub via: Vec<Row>,
}

impl Model {
    /// The evidence for each link, such as those of a prediction.
    pub fn explain(&self, links: &[Link]) -> Result<Vec<Evidence>> {
        let (sources, targets): (Vec<_>, Vec<_>) =
            links.iter().map(|link| (link.source, link.target)).unzip();
        let mut found = vec![ffi::Evidence::default(); links.len()];
        let (from, to, out) = (sources.as_ptr(), targets.as_ptr(), found.as_mut_ptr());
        // SAFETY: the three arrays have an entry for each link, and the library checks the rows.
        check(unsafe { ffi::dynemb_model_explain(self.0.get(), count(links), from, to, out) })?;
        let owned = |found: ffi::Evidence| Evidence {
            events: found.events,
            reverse_events: found.reverse_events,
            last_time: (found.events > 0).then_some(found.last_time),
            target_popularity: found.target_popularity,
            steps: found.steps,
            via: found.via.into_iter().filter(|&row| row >= 0).collect(),
        };
        Ok(found.into_iter().map(owned).collect())
    }
}
