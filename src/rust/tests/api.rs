//! The crate, as another crate sees it.

use dynemb::{quiet, Clock, Edges, ErrorKind, Model, Options, Result, Row, Sequence, Side};
use std::ops::{ControlFlow, Range};
use std::{fs, panic, path::PathBuf, thread};

/// Snapshots in which two rings, of the ids 0 to 19 and 100 to 119, link within themselves.
fn rings(snapshots: Range<i64>, rename: fn(i64) -> i64) -> Result<Edges> {
    let rows = snapshots.start * 120..snapshots.end * 120;
    let node = |row: i64, shift: i64| rename(row % 2 * 100 + (row / 2 + shift) % 20);
    let sources = Vec::from_iter(rows.clone().map(|row| node(row, 0)));
    let targets = Vec::from_iter(rows.clone().map(|row| node(row, 1 + row / 40 % 3)));
    let numbers = Vec::from_iter(rows.map(|row| row / 120));
    let mut edges = Edges::new(&options())?;
    edges.add(&sources, &targets, Clock::Snapshots(&numbers), None)?;
    Ok(edges)
}

fn options() -> Options {
    Options::new().and_then(|options| options.with("epochs", 5)).unwrap()
}

fn sequence() -> Result<Sequence> {
    Sequence::new(&rings(0..5, |id| id)?, &options())
}

fn fitted() -> Result<Model> {
    Model::fit(&sequence()?, &options(), quiet)
}

fn rows(model: &Model, ids: &[i64]) -> Vec<Row> {
    model.nodes().find(Side::Source, ids).unwrap()
}

fn scratch(name: &str) -> PathBuf {
    [env!("CARGO_TARGET_TMPDIR"), name].iter().collect()
}

#[test]
fn the_versions_agree() {
    assert_eq!(dynemb::version(), env!("CARGO_PKG_VERSION"));
}

#[test]
fn a_file_and_slices_give_one_triangle() -> Result<()> {
    let options = options();
    fs::write(scratch("triangle.csv"), "source,target,weight\na,b,1\nb,c,2\nc,a,3\n").unwrap();
    let read = Sequence::new(&Edges::from_file(scratch("triangle.csv"), &options)?, &options)?;
    let mut edges = Edges::new(&options)?;
    edges.add(&["a", "b", "c"], &["b", "c", "a"], Clock::Untimed, Some(&[1.0, 2.0, 3.0]))?;
    assert_eq!(Sequence::new(&edges, &options)?.edges()?, read.edges()?);
    assert_eq!(read.nodes().names()?, ["a", "b", "c"]);
    assert_eq!(read.curvature(&options, quiet)?, [0.5; 3]);
    Ok(())
}

#[test]
fn later_files_are_read_as_the_first_was() -> Result<()> {
    let first = Options::new()?.with("model", "none")?.with("bipartite", true)?;
    let first = first.with("source", "who")?.with("target", "what")?.with("missing", "skip")?;
    fs::write(scratch("monday.csv"), "what,who\ntea,ann\njam,bo\n").unwrap();
    fs::write(scratch("tuesday.csv"), "what,who\ntea,bo\njam,\n").unwrap();
    let sequence = Sequence::new(&Edges::from_file(scratch("monday.csv"), &first)?, &first)?;
    let (mut model, plain) = (Model::fit(&sequence, &first, quiet)?, Options::new()?);
    let mut edges = Edges::for_model(&model, &plain)?;
    edges.read(scratch("tuesday.csv"), &plain)?;
    model.update(Some(&edges), &plain, quiet)?;
    assert_eq!((model.nodes().count(), edges.skipped()), (4, 1));
    Ok(())
}

#[test]
fn features_reach_the_model() -> Result<()> {
    let mut edges = rings(0..2, |id| id)?;
    edges.add_features(Side::Source, &["0", "100"], 2, &[1.0, 0.0, 0.0, 1.0])?;
    let model = Model::fit(&Sequence::new(&edges, &options())?, &options(), quiet)?;
    assert!(model.describe()?.replace(' ', "").contains(r#""features":2"#));
    Ok(())
}

#[test]
fn queries_follow_the_rings() -> Result<()> {
    let (model, options) = (fitted()?, options());
    assert_eq!(model.embed()?.len(), 40 * model.width());
    assert_eq!(model.embed_rows(&[39])?, model.embed()?[39 * model.width()..]);
    let scores = model.score(&rows(&model, &[1, 1]), &rows(&model, &[2, 102]), &options)?;
    assert!(scores[1] < 0.5 && 0.5 < scores[0]);
    let (one, among) = (rows(&model, &[1]), rows(&model, &[102, 2]));
    let links = model.predict(Some(&one), Some(&among), usize::MAX, &options)?;
    assert_eq!(Vec::from_iter(links.iter().map(|link| link.score)), scores);
    assert_eq!(model.predict(None, None, 7, &options)?.len(), 7);
    assert!(model.predict(Some(&[]), None, 7, &options)?.is_empty());
    let (nearest, _) = model.similar(one[0], 1)?[0];
    assert!(rows(&model, &Vec::from_iter(0..20)).contains(&nearest));
    Ok(())
}

#[test]
fn an_update_shows_who_traded_places() -> Result<()> {
    let (mut model, options) = (fitted()?, options());
    let traded = rings(5..6, |id| if id % 100 == 5 { 110 - id } else { id })?;
    assert_eq!(model.update(Some(&traded), &options, quiet)?.taken, 120);
    assert!(model.update(Some(&traded), &options, quiet)?.repeated);
    let (drift, five) = (model.drift(&options)?, rows(&model, &[5]));
    assert_eq!(drift.snapshot, 5);
    assert!(
        drift.scores.iter().filter(|&&score| score > drift.scores[five[0] as usize]).count() < 2
    );
    model.remove(&five, &options)?;
    assert_eq!(model.nodes().count(), 39);
    Ok(())
}

#[test]
fn a_model_with_no_encoder_does_all_but_vectors() -> Result<()> {
    let options = Options::new()?.with("model", "none")?;
    Model::fit(&sequence()?, &options, quiet)?.save(scratch("plain"))?;
    let mut model = Model::load(scratch("plain"))?;
    assert_eq!(model.update(Some(&rings(5..6, |id| id)?), &options, quiet)?.taken, 120);
    let drift = model.drift(&options)?;
    assert!(!drift.flagged.contains(&true) && drift.reasons.concat().is_empty());
    assert!(!drift.measures.contains(&"") && (drift.threshold - 2.602).abs() < 0.001);
    model.remove(&rows(&model, &[3]), &options)?;
    let scores = model.score(&rows(&model, &[1, 1]), &rows(&model, &[2, 102]), &options)?;
    assert!(scores[1] < 0.5 && 0.5 < scores[0]);
    let best = model.predict(Some(&rows(&model, &[101])), None, 1, &options)?[0];
    assert_eq!(model.nodes().name(best.target)?.len(), 3);
    assert!(model.embed().unwrap_err().to_string().contains("no vectors"));
    Ok(())
}

#[test]
fn observed_events_count_at_once() -> Result<()> {
    let options = Options::new()?.with("model", "none")?.with("directed", true)?;
    let sequence = Sequence::new(&rings(0..5, |id| id)?, &options)?;
    let mut model = Model::fit(&sequence, &options, quiet)?;
    let (one, far) = (rows(&model, &[1]), rows(&model, &[102]));
    let before = model.score_next(&one, &far, None, &options)?[0];
    model.observe(&[1, 1], &[102, 500], &[5.0, 5.0], None, &options)?;
    model.observe(&["1"], &["102"], &[6.0], Some(&[2.0]), &options)?;
    model.observe_edges(&rings(6..7, |id| id)?, &options)?;
    let after = model.score_next(&one, &far, Some(7.0), &options)?[0];
    assert!(after > 2.0 * before);
    let links = model.predict_next(&one, Some(&far), 5, Some(7.0), &options)?;
    assert!(links.len() == 1 && (links[0].score / after - 1.0).abs() < 1e-4);
    assert_eq!((model.nodes().count(), model.notice()), (41, None));

    let lenient = options.with("unknown", "new")?;
    let stranger = model.find(Side::Source, &["stranger"], &lenient)?;
    assert_eq!(model.predict_next(&stranger, None, 1, None, &lenient)?[0].source, stranger[0]);
    Ok(())
}

#[test]
fn links_have_evidence_and_events_a_surprise() -> Result<()> {
    let (mut model, options) = (fitted()?, options());
    let (one, among) = (rows(&model, &[1]), rows(&model, &[4, 102]));
    let why = model.explain(&model.predict(Some(&one), Some(&among), 2, &options)?)?;
    assert_eq!((why[0].events, why[0].last_time, why[0].steps), (5, Some(4.0), 2));
    assert!(why[0].via.iter().all(|row| rows(&model, &[2, 3]).contains(row)));
    assert_eq!((why[1].events, why[1].last_time, why[1].via.len()), (0, None, 0));

    let expected = -model.score_next(&one, &among[..1], Some(5.0), &options)?[0].ln();
    let mut edges = Edges::for_model(&model, &options)?;
    edges.add(&[1, 1], &[4, 102], Clock::Snapshots(&[5, 5]), None)?;
    let surprises = model.surprise(&edges, &options)?;
    assert!((surprises[0] - expected).abs() < 1e-3 && surprises[1] > surprises[0]);
    Ok(())
}

#[test]
fn advice_is_spelled_as_a_call() -> Result<()> {
    let error = fitted()?.find(Side::Source, &["nobody"], &options()).unwrap_err();
    let advice = r#"`with("unknown", "nan")` or `with("unknown", "new")` allows that"#;
    assert!(error.to_string().ends_with(advice), "{error}");
    Ok(())
}

#[test]
fn a_model_survives_storage() -> Result<()> {
    let model = fitted()?;
    model.save(scratch("model"))?;
    let bytes = Model::load(scratch("model"))?.to_bytes()?;
    assert_eq!(Model::from_bytes(&bytes)?.embed()?, model.embed()?);
    assert_eq!(Model::from_bytes(&bytes[1..]).unwrap_err().kind(), ErrorKind::BadModel);
    Ok(())
}

#[test]
fn threads_share_a_model() -> Result<()> {
    let model = fitted()?;
    let predict = || model.predict(None, None, 20, &options());
    let (here, there) = thread::scope(|scope| {
        let other = scope.spawn(predict);
        (predict(), other.join().unwrap())
    });
    assert_eq!(here?, there?);
    Ok(())
}

#[test]
fn misuse_is_an_error() -> Result<()> {
    let (model, options) = (fitted()?, options());
    let errors = [
        (model.score(&[0, 1], &[2], &options).err(), ErrorKind::BadArgument),
        (model.score(&[0], &[40], &options).err(), ErrorKind::UnknownNode),
        (model.nodes().find(Side::Source, &["1\0"]).err(), ErrorKind::BadArgument),
        (model.nodes().find(Side::Source, &["nobody"]).err(), ErrorKind::UnknownNode),
        (Options::new()?.with("epoch", 1).err(), ErrorKind::BadOption),
        (Model::load(scratch("absent")).err(), ErrorKind::File),
    ];
    for (error, kind) in errors {
        assert_eq!(error.map(|error| error.kind()), Some(kind));
    }
    Ok(())
}

#[test]
fn progress_can_cancel_or_panic() -> Result<()> {
    let fit = |progress: fn(&str, i64, i64) -> _| Model::fit(&sequence()?, &options(), progress);
    assert_eq!(fit(|_, _, _| ControlFlow::Break(())).unwrap_err().kind(), ErrorKind::Cancelled);
    let payload = panic::catch_unwind(|| fit(|_, _, _| panic!("stop"))).unwrap_err();
    assert_eq!(payload.downcast_ref(), Some(&"stop"));
    Ok(())
}

#[test]
fn a_backtest_has_means() -> Result<()> {
    let report = sequence()?.evaluate(None, &options().with("last", 1)?, quiet)?;
    let auc = report.iter().find(|row| row.snapshot.is_none() && row.measure == "auc");
    assert!(auc.is_some_and(|row| row.value > 80.0));
    Ok(())
}
