//! The declarations of dynemb.h that this crate uses.

use std::ffi::{c_char, c_void};

macro_rules! opaque {
    ($($name:ident),*) => {$(
        #[derive(Debug)]
        #[repr(C)]
        pub struct $name([u8; 0]);
    )*};
}
opaque!(Options, Nodes, Edges, Sequence, Model, Report);

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Evidence {
    pub events: i64,
    pub reverse_events: i64,
    pub last_time: f64,
    pub target_popularity: f64,
    pub steps: i32,
    pub via: [i32; 3],
}

pub const TEXT: i32 = 0;
pub const INT64: i32 = 1;

pub type Text = *const c_char;
pub type Callback = unsafe extern "C" fn(*mut c_void, Text, i64, i64) -> i32;

#[rustfmt::skip]
extern "C" {
    pub fn dynemb_last_error() -> Text;
    pub fn dynemb_message_option(message: Text, name_length: *mut i32, value_length: *mut i32)
        -> i32;
    pub fn dynemb_version() -> Text;

    pub fn dynemb_options_create(options: *mut *mut Options) -> i32;
    pub fn dynemb_options_free(options: *mut Options);
    pub fn dynemb_options_set(options: *mut Options, name: Text, value: Text) -> i32;
    pub fn dynemb_options_get(options: *const Options, name: Text, value: *mut Text) -> i32;

    pub fn dynemb_nodes_count(nodes: *const Nodes) -> i32;
    pub fn dynemb_nodes_bipartite(nodes: *const Nodes) -> i32;
    pub fn dynemb_nodes_pick(nodes: *const Nodes, count: i64, rows: *const i32, names: *mut Text,
        sides: *mut i32) -> i32;
    pub fn dynemb_nodes_names(nodes: *const Nodes, names: *mut Text, capacity: i64) -> i32;
    pub fn dynemb_nodes_sides(nodes: *const Nodes, sides: *mut i32, capacity: i64) -> i32;
    pub fn dynemb_nodes_find(nodes: *const Nodes, side: i32, count: i64, names: *const Text,
        rows: *mut i32) -> i32;
    pub fn dynemb_nodes_find_ids(nodes: *const Nodes, side: i32, count: i64, ids: *const i64,
        rows: *mut i32) -> i32;

    pub fn dynemb_edges_create(options: *const Options, edges: *mut *mut Edges) -> i32;
    pub fn dynemb_edges_create_for(model: *const Model, options: *const Options,
        edges: *mut *mut Edges) -> i32;
    pub fn dynemb_edges_count(edges: *const Edges) -> i64;
    pub fn dynemb_edges_skipped(edges: *const Edges) -> i64;
    pub fn dynemb_edges_free(edges: *mut Edges);
    pub fn dynemb_edges_read(edges: *mut Edges, path: Text, options: *const Options) -> i32;
    pub fn dynemb_edges_add(edges: *mut Edges, count: i64, sources: *const Text,
        targets: *const Text, times: *const f64, snapshots: *const i64, weights: *const f64) -> i32;
    pub fn dynemb_edges_add_ids(edges: *mut Edges, count: i64, sources: *const i64,
        targets: *const i64, times: *const f64, snapshots: *const i64, weights: *const f64) -> i32;
    pub fn dynemb_edges_read_features(edges: *mut Edges, path: Text) -> i32;
    pub fn dynemb_edges_add_features(edges: *mut Edges, side: i32, count: i64, names: *const Text,
        width: i32, values: *const f32) -> i32;
    pub fn dynemb_edges_read_labels(edges: *mut Edges, path: Text) -> i32;

    pub fn dynemb_sequence_create(edges: *const Edges, options: *const Options,
        sequence: *mut *mut Sequence) -> i32;
    pub fn dynemb_sequence_free(sequence: *mut Sequence);
    pub fn dynemb_sequence_nodes(sequence: *const Sequence) -> *const Nodes;
    pub fn dynemb_sequence_edge_count(sequence: *const Sequence) -> i64;
    pub fn dynemb_sequence_edges(sequence: *const Sequence, sources: *mut i32, targets: *mut i32,
        snapshots: *mut i64, weights: *mut f64, capacity: i64) -> i32;
    pub fn dynemb_curvature(sequence: *const Sequence, options: *const Options, progress: Callback,
        context: *mut c_void, curvatures: *mut f64, capacity: i64) -> i32;

    pub fn dynemb_fit(sequence: *const Sequence, options: *const Options, progress: Callback,
        context: *mut c_void, model: *mut *mut Model) -> i32;
    pub fn dynemb_model_free(model: *mut Model);
    pub fn dynemb_model_update(model: *mut Model, edges: *const Edges, options: *const Options,
        progress: Callback, context: *mut c_void, taken: *mut i64, repeated: *mut i32) -> i32;
    pub fn dynemb_model_notice(model: *const Model) -> Text;
    pub fn dynemb_model_observe(model: *mut Model, edges: *const Edges, options: *const Options)
        -> i32;
    pub fn dynemb_model_observe_ids(model: *mut Model, options: *const Options, count: i64,
        sources: *const i64, targets: *const i64, times: *const f64, weights: *const f64) -> i32;
    pub fn dynemb_model_observe_names(model: *mut Model, options: *const Options, count: i64,
        sources: *const Text, targets: *const Text, times: *const f64, weights: *const f64) -> i32;
    pub fn dynemb_model_surprise(model: *mut Model, edges: *const Edges, options: *const Options,
        surprises: *mut f64, capacity: i64) -> i32;
    pub fn dynemb_model_remove(model: *mut Model, options: *const Options, count: i64,
        nodes: *const i32) -> i32;
    pub fn dynemb_model_nodes(model: *const Model) -> *const Nodes;
    pub fn dynemb_model_find(model: *const Model, options: *const Options, side: i32, count: i64,
        kind: i32, names: *const c_void, rows: *mut i32) -> i32;
    pub fn dynemb_model_limit_top(model: *const Model, top: i64, for_network: i32, among_count: i64)
        -> i32;
    pub fn dynemb_model_width(model: *const Model) -> i32;
    pub fn dynemb_model_describe(model: *const Model, json: *mut u8, capacity: i64,
        size: *mut i64) -> i32;
    pub fn dynemb_model_embed(model: *const Model, vectors: *mut f32, capacity: i64) -> i32;
    pub fn dynemb_model_embed_rows(model: *const Model, count: i64, rows: *const i32,
        vectors: *mut f32, capacity: i64) -> i32;
    pub fn dynemb_model_score(model: *const Model, options: *const Options, count: i64,
        sources: *const i32, targets: *const i32, scores: *mut f64) -> i32;
    pub fn dynemb_model_predict(model: *const Model, options: *const Options, top: i32, count: i64,
        nodes: *const i32, among_count: i64, among: *const i32, sources: *mut i32,
        targets: *mut i32, scores: *mut f64, capacity: i64, found: *mut i64) -> i32;
    pub fn dynemb_model_score_next(model: *const Model, options: *const Options, at: f64,
        count: i64, sources: *const i32, targets: *const i32, scores: *mut f64) -> i32;
    pub fn dynemb_model_predict_next(model: *const Model, options: *const Options, at: f64,
        top: i32, count: i64, nodes: *const i32, among_count: i64, among: *const i32,
        sources: *mut i32, targets: *mut i32, scores: *mut f64, capacity: i64, found: *mut i64)
        -> i32;
    pub fn dynemb_model_explain(model: *const Model, count: i64, sources: *const i32,
        targets: *const i32, evidence: *mut Evidence) -> i32;
    pub fn dynemb_model_similar(model: *const Model, node: i32, top: i32, nodes: *mut i32,
        similarities: *mut f64, found: *mut i32) -> i32;
    pub fn dynemb_model_explain_drift(model: *const Model, options: *const Options,
        scores: *mut f64, reasons: *mut i32, measures: *mut i32, expected: *mut f64,
        seen: *mut f64, roles: *mut i32, capacity: i64, snapshot: *mut i64, threshold: *mut f64)
        -> i32;
    pub fn dynemb_drift_word(code: i32) -> Text;
    pub fn dynemb_model_save(model: *const Model, path: Text) -> i32;
    pub fn dynemb_model_load(path: Text, model: *mut *mut Model) -> i32;
    pub fn dynemb_model_to_bytes(model: *const Model, bytes: *mut u8, capacity: i64,
        size: *mut i64) -> i32;
    pub fn dynemb_model_from_bytes(bytes: *const u8, size: i64, model: *mut *mut Model) -> i32;

    pub fn dynemb_evaluate(sequence: *const Sequence, labels: *const Edges, options: *const Options,
        progress: Callback, context: *mut c_void, report: *mut *mut Report) -> i32;
    pub fn dynemb_report_free(report: *mut Report);
    pub fn dynemb_report_count(report: *const Report) -> i64;
    pub fn dynemb_report_rows(report: *const Report, snapshots: *mut i64, methods: *mut Text,
        measures: *mut Text, values: *mut f64, capacity: i64) -> i32;
}
