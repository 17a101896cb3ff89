//! What a fitted model can be asked.

use crate::error::{check, check_length, Result};
use crate::handle::{count, optional};
use crate::nodes::{Listable, Listed};
use crate::{ffi, Model, Name, Options, Row, Side};

/// A predicted link.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// The node asked about.
    pub source: Row,
    /// Its likely neighbour.
    pub target: Row,
    /// The probability of the link in the next snapshot, or as the next event.
    pub score: f64,
}

/// How much each node changed its behaviour.
#[derive(Clone, Debug, PartialEq)]
pub struct Drift {
    /// The newest closed snapshot, which is the one judged.
    pub snapshot: i64,
    /// By row; higher is more.
    pub scores: Vec<f64>,
    /// By row.
    pub flagged: Vec<bool>,
    /// By row: a flag's reason, such as `"fan_out"`, or else `""`.
    pub reasons: Vec<&'static str>,
    /// By row: what gave the score, such as `"new_partners"`; `""` if nothing did.
    pub measures: Vec<&'static str>,
    /// By row: the measure's expected value.
    pub expected: Vec<f64>,
    /// By row: the measure's actual value.
    pub seen: Vec<f64>,
    /// By row: `"sending"` or `"receiving"` in a directed model, or else `""`.
    pub roles: Vec<&'static str>,
    /// The score above which a node is flagged.
    pub threshold: f64,
}

fn drift_words(codes: &[i32]) -> Vec<&'static str> {
    // SAFETY: every code has a word, which is a constant.
    let word = |&code| unsafe { std::ffi::CStr::from_ptr(ffi::dynemb_drift_word(code)) };
    codes.iter().map(|code| word(code).to_str().unwrap_or_default()).collect()
}

/// What a forecast is for.
#[derive(Clone, Copy)]
enum Horizon {
    Snapshot,
    /// The next event, at this time or, for NaN, at the default one.
    Event(f64),
}

impl Model {
    /// The row of each name. If the option `unknown` allows a name that the model lacks, its row is
    /// negative, and queries take that too.
    pub fn find(&self, side: Side, names: &[impl Name], options: &Options) -> Result<Vec<Row>> {
        let mut rows = vec![0; names.len()];
        let listed = Listable::list(names)?;
        let (kind, list) = match &listed {
            Listed::Texts(texts) => (ffi::TEXT, texts.pointers.as_ptr().cast()),
            Listed::Ids(ids) => (ffi::INT64, ids.as_ptr().cast()),
        };
        let (model, options, out) = (self.0.get(), options.0.get(), rows.as_mut_ptr());
        // SAFETY: the list and the rows both have an entry for each name.
        check(unsafe {
            ffi::dynemb_model_find(model, options, side as i32, count(names), kind, list, out)
        })?;
        Ok(rows)
    }

    fn limit_top(&self, top: usize, for_network: bool, among: i64) -> usize {
        let top = top.try_into().unwrap_or(i64::MAX);
        // SAFETY: the handle is live.
        unsafe {
            ffi::dynemb_model_limit_top(self.0.get(), top, for_network.into(), among) as usize
        }
    }

    /// The number of coordinates in a vector; 0 if the option `model` was `none`.
    pub fn width(&self) -> usize {
        // SAFETY: the handle is live.
        unsafe { ffi::dynemb_model_width(self.0.get()) as usize }
    }

    /// Every node's vector at the newest snapshot: [`width`](Self::width) values for each row.
    pub fn embed(&self) -> Result<Vec<f32>> {
        let mut vectors = vec![0.0; self.nodes().count() * self.width()];
        // SAFETY: the capacity is the buffer's.
        check(unsafe {
            ffi::dynemb_model_embed(self.0.get(), vectors.as_mut_ptr(), count(&vectors))
        })?;
        Ok(vectors)
    }

    /// The vectors of chosen rows, one after another.
    pub fn embed_rows(&self, rows: &[Row]) -> Result<Vec<f32>> {
        let mut vectors = vec![0.0; rows.len() * self.width()];
        let (room, out) = (count(&vectors), vectors.as_mut_ptr());
        // SAFETY: the count is the slice's, and the capacity is the buffer's.
        check(unsafe {
            ffi::dynemb_model_embed_rows(self.0.get(), count(rows), rows.as_ptr(), out, room)
        })?;
        Ok(vectors)
    }

    /// For each source and its target, the probability of a link in the next snapshot.
    pub fn score(&self, sources: &[Row], targets: &[Row], options: &Options) -> Result<Vec<f64>> {
        self.scores(Horizon::Snapshot, sources, targets, options)
    }

    /// For each target, the probability that its source's next event goes there, if that happens at
    /// the time `at`. By default that is the option `at`, or else the newest time read.
    pub fn score_next(
        &self,
        sources: &[Row],
        targets: &[Row],
        at: Option<f64>,
        options: &Options,
    ) -> Result<Vec<f64>> {
        self.scores(Horizon::Event(at.unwrap_or(f64::NAN)), sources, targets, options)
    }

    fn scores(
        &self,
        horizon: Horizon,
        sources: &[Row],
        targets: &[Row],
        options: &Options,
    ) -> Result<Vec<f64>> {
        check_length("targets", targets.len(), sources.len())?;
        let mut scores = vec![0.0; sources.len()];
        let (model, options, size) = (self.0.get(), options.0.get(), count(sources));
        let (from, to, out) = (sources.as_ptr(), targets.as_ptr(), scores.as_mut_ptr());
        // SAFETY: the three arrays have one length, and the library checks the rows.
        check(unsafe {
            match horizon {
                Horizon::Snapshot => ffi::dynemb_model_score(model, options, size, from, to, out),
                Horizon::Event(at) => {
                    ffi::dynemb_model_score_next(model, options, at, size, from, to, out)
                }
            }
        })?;
        Ok(scores)
    }

    /// The likeliest links, best first: up to `top` for each of `nodes`, or for the whole network.
    /// `among` lists the nodes that may be targets.
    pub fn predict(
        &self,
        nodes: Option<&[Row]>,
        among: Option<&[Row]>,
        top: usize,
        options: &Options,
    ) -> Result<Vec<Link>> {
        self.links(Horizon::Snapshot, nodes, among, top, options)
    }

    /// As [`predict`](Self::predict), by the scores of [`score_next`](Self::score_next).
    pub fn predict_next(
        &self,
        nodes: &[Row],
        among: Option<&[Row]>,
        top: usize,
        at: Option<f64>,
        options: &Options,
    ) -> Result<Vec<Link>> {
        self.links(Horizon::Event(at.unwrap_or(f64::NAN)), Some(nodes), among, top, options)
    }

    fn links(
        &self,
        horizon: Horizon,
        nodes: Option<&[Row]>,
        among: Option<&[Row]>,
        top: usize,
        options: &Options,
    ) -> Result<Vec<Link>> {
        let (asked, allowed) = (nodes.map_or(0, count), among.map_or(0, count));
        let top = self.limit_top(top, nodes.is_none(), allowed);
        let room = top.saturating_mul(nodes.map_or(1, <[_]>::len));
        let (mut sources, mut targets) = (vec![0; room], vec![0; room]);
        let (mut scores, mut found) = (vec![0.0; room], 0);
        let (model, options, top, room) =
            (self.0.get(), options.0.get(), top as i32, count(&scores));
        let (nodes, among) = (optional(nodes), optional(among));
        let (from, to, out) = (sources.as_mut_ptr(), targets.as_mut_ptr(), scores.as_mut_ptr());
        // SAFETY: each count is its slice's, and the capacity is that of each buffer.
        check(unsafe {
            match horizon {
                Horizon::Snapshot => ffi::dynemb_model_predict(
                    model, options, top, asked, nodes, allowed, among, from, to, out, room,
                    &mut found,
                ),
                Horizon::Event(at) => ffi::dynemb_model_predict_next(
                    model, options, at, top, asked, nodes, allowed, among, from, to, out, room,
                    &mut found,
                ),
            }
        })?;
        let link = |i: usize| Link { source: sources[i], target: targets[i], score: scores[i] };
        Ok((0..found as usize).map(link).collect())
    }

    /// Up to `top` nodes whose structure is most like that of `node`, each with its cosine.
    pub fn similar(&self, node: Row, top: usize) -> Result<Vec<(Row, f64)>> {
        let top = self.limit_top(top, false, 0);
        let (mut rows, mut cosines, mut found) = (vec![0; top], vec![0.0; top], 0);
        // SAFETY: both buffers have `top` entries.
        check(unsafe {
            ffi::dynemb_model_similar(
                self.0.get(),
                node,
                top as i32,
                rows.as_mut_ptr(),
                cosines.as_mut_ptr(),
                &mut found,
            )
        })?;
        Ok(rows.into_iter().zip(cosines).take(found as usize).collect())
    }

    /// Who changed in the newest closed snapshot.
    pub fn drift(&self, options: &Options) -> Result<Drift> {
        let size = self.nodes().count();
        let [mut scores, mut expected, mut seen] = [(); 3].map(|()| vec![0.0; size]);
        let [mut reasons, mut measures, mut roles] = [(); 3].map(|()| vec![0; size]);
        let (mut snapshot, mut threshold) = (0, 0.0);
        // SAFETY: the capacity is that of each buffer.
        check(unsafe {
            ffi::dynemb_model_explain_drift(
                self.0.get(),
                options.0.get(),
                scores.as_mut_ptr(),
                reasons.as_mut_ptr(),
                measures.as_mut_ptr(),
                expected.as_mut_ptr(),
                seen.as_mut_ptr(),
                roles.as_mut_ptr(),
                count(&scores),
                &mut snapshot,
                &mut threshold,
            )
        })?;
        Ok(Drift {
            snapshot,
            scores,
            flagged: reasons.iter().map(|&reason| reason != 0).collect(),
            reasons: drift_words(&reasons),
            measures: drift_words(&measures),
            expected,
            seen,
            roles: drift_words(&roles),
            threshold,
        })
    }
}
