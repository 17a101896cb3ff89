"""The vectors and recommendations that libdynemb's are set beside."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
import pycleora
from implicit.cpu.als import AlternatingLeastSquares
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

Array: TypeAlias = NDArray[Any]
Graph: TypeAlias = sparse.csr_array

WIDTH = 64
FADING, QUICK_FADING = 0.7, 0.3  # what is left of a link after one more snapshot


def undirected(sources: Any, targets: Any, size: int, weights: Any = 1) -> Graph:
    """Repeated pairs add their weights, and loops are dropped."""
    values = (weights * np.not_equal(sources, targets)).astype(np.float32)
    one_way = sparse.csr_array((np.asarray(values), (sources, targets)), (size, size))
    return one_way + one_way.T


def spectral(graph: Graph) -> Array:
    """Leading eigenvectors of the regularised adjacency, each row blended with its neighbours'."""
    degrees = graph.sum(axis=1)
    scaling = sparse.diags_array(1 / np.sqrt(degrees + degrees.mean()))
    # The shift puts the positive eigenvalues first.
    shifted = scaling @ graph @ scaling + 0.5 * sparse.eye_array(len(degrees), dtype=np.float32)
    basis, strengths, _ = randomized_svd(shifted.tocsr(), WIDTH, n_iter=4, random_state=0)
    own = normalize(basis * strengths)
    return np.asarray(normalize(own + normalize(graph @ own)))


def cleora(pairs: Iterable[tuple[int, int]], size: int) -> Array:
    """Cleora (Rychalska et al., 2021) after four rounds, with zeros for a node in no pair."""
    lines = (f"{source} {target}" for source, target in pairs)
    graph = pycleora.SparseMatrix.from_iterator(lines, "complex::reflexive::node")
    vectors = np.zeros((size, WIDTH), np.float32)
    vectors[np.array(graph.entity_ids, int)] = pycleora.embed(graph, WIDTH, num_iterations=4)
    return vectors


def with_activity(vectors: Array, recent_degrees: Array) -> Array:
    """Directions and one more coordinate, so that a peer's dot product favours busy nodes too."""
    return np.column_stack([normalize(vectors), 0.8 + 0.07 * np.log(0.01 + recent_degrees)])


def netmf(graph: Graph, window: int = 10, width: int = 128) -> Array:
    """The exact form of NetMF (Qiu et al., WSDM 2018), with one negative sample."""
    degrees = graph.sum(axis=1).clip(1)
    walk = (sparse.diags_array(1 / degrees) @ graph).tocsr()
    visits = np.zeros(graph.shape, np.float32)
    for _ in range(window):  # P + P^2 + ... + P^window, by Horner's rule
        visits[np.diag_indices_from(visits)] += 1
        visits = walk @ visits
    visits *= degrees.sum() / (window * degrees)
    basis, strengths, _ = randomized_svd(np.log(visits.clip(1)), width, random_state=0)
    return np.asarray(basis * np.sqrt(strengths))


def als(bought: Graph, recent_buyers: Array) -> Array:
    """Users x items, by implicit ALS (Hu et al., ICDM 2008), leaning to what sells now."""
    model = AlternatingLeastSquares(WIDTH, regularization=0.05, alpha=5, random_state=0)
    model.fit(sparse.csr_matrix(bought, dtype=np.float32), show_progress=False)
    liking = (model.user_factors @ model.item_factors.T).clip(0)
    return np.asarray(liking * np.sqrt(1 + recent_buyers))
