"""Whatever offers an Arrow stream reaches C through it, and is read as the same frame would be."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal
from pandas.testing import assert_frame_equal

import dynemb

STREAMS: dict[str, Callable[[pa.Table], Any]] = {
    "table": lambda table: table,
    "batch": lambda table: table.combine_chunks().to_batches()[0],
    "reader": lambda table: table.to_reader(max_chunksize=100),
    "slices": lambda table: pa.concat_tables([table[700:], table[:700]]),
    "dictionary": lambda table: table.set_column(0, "source", table["source"].dictionary_encode()),
    "unused list": lambda table: table.append_column("tags", pa.array([[1]] * len(table))),
    "polars": pl.from_arrow,
    "duckdb": lambda table: duckdb.from_arrow(table).project("*, 1.0::DECIMAL(4, 2) AS weight"),
}


@pytest.mark.parametrize("form", STREAMS)
def test_streams(form: str, messages: pd.DataFrame, monkeypatch: pytest.MonkeyPatch) -> None:
    expected = dynemb.curvature(messages, every="1w")
    monkeypatch.delattr("dynemb._edges.to_column")  # which would make arrays of the columns
    stream = STREAMS[form](pa.Table.from_pandas(messages))
    assert_frame_equal(dynemb.curvature(stream, every="1w"), expected)


def test_names_come_back_with_their_type() -> None:
    for names in ([1, 2], ["1", "2"]):
        table = pa.table({"source": names[:1], "target": names[1:]})
        assert dynemb.Forecaster().fit(table).nodes_.tolist() == names


@pytest.mark.parametrize("name", ["edges.parquet", "edges.feather"])
def test_files(name: str, model: dynemb.Model, messages: pd.DataFrame, tmp_path: Path) -> None:
    path, shuffled = tmp_path / name, messages.sample(frac=1, random_state=0)
    shuffled.to_parquet(path) if name.endswith("parquet") else shuffled.to_feather(path)
    assert dynemb.describe(path, every="1w") == dynemb.describe(messages, every="1w")
    assert_array_equal(model.score(path), model.score(shuffled))
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(dynemb.DataError, match=name):
        dynemb.describe(path)
    with pytest.raises(dynemb.FileError, match="absent"):
        dynemb.describe(tmp_path / f"absent-{name}")


def test_a_stream_that_fails_changes_nothing(model: dynemb.Model, last_week: pd.DataFrame) -> None:
    batch = pa.RecordBatch.from_pandas(last_week, preserve_index=False)

    def batches() -> Iterator[pa.RecordBatch]:
        yield batch
        raise OSError("the connection was lost")

    before = model.describe()
    with pytest.raises(dynemb.Error, match="connection was lost"):
        model.update(pa.RecordBatchReader.from_batches(batch.schema, batches()))
    assert model.describe() == before
