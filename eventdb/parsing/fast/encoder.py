"""The token-to-vector network of `en_core_web_sm`, reimplemented for inference only on NumPy's BLAS."""

from typing import Any

import numpy as np

from eventdb.arrays import Floats, Ints, get_segment_ids

EMBEDDED_ATTRIBUTES = ["NORM", "PREFIX", "SUFFIX", "SHAPE", "SPACY", "IS_SPACE"]
"""The spaCy token attributes that determine an embedding, in the order of the network's embedding tables."""

# Random odd multipliers, which hash a row of attributes to one 64-bit key.
_HASH_MULTIPLIERS = np.random.default_rng(0).integers(2**63, size=len(EMBEDDED_ATTRIBUTES), dtype=np.uint64)
_HASH_MULTIPLIERS |= np.uint64(1)
_INITIAL_CACHE_ROW_COUNT = 1024
_LAYER_NORM_EPSILON = 1e-8


class _NormalizedMaxout:
    """Thinc's `Maxout` followed by its `LayerNorm`. Tokens are columns, so that each operation runs along long rows."""

    def __init__(self, maxout: Any, layer_norm: Any) -> None:
        weights, bias = maxout.get_param("W"), maxout.get_param("b")
        self.width, self._piece_count, input_width = weights.shape
        # The bias is the last column, and is multiplied by a row of ones in the input.
        affine_weights = np.concatenate([weights, bias[:, :, None]], axis=2)
        self._weights = np.ascontiguousarray(affine_weights.transpose(1, 0, 2)).reshape(-1, input_width + 1)
        self._scale = layer_norm.get_param("G")[:, None]
        self._shift = layer_norm.get_param("b")[:, None]

    def __call__(self, inputs: Floats) -> Floats:
        """Map `inputs` of shape `(..., input_width + 1, n_tokens)` to shape `(..., width, n_tokens)`."""
        pieces = (self._weights @ inputs).reshape(*inputs.shape[:-2], self._piece_count, self.width, -1)
        outputs: Floats = pieces.max(axis=-3)
        outputs -= outputs.mean(axis=-2, keepdims=True)
        variance = np.einsum("...ij,...ij->...j", outputs, outputs) / self.width
        outputs *= ((variance + _LAYER_NORM_EPSILON) ** -0.5)[..., None, :]
        outputs *= self._scale
        outputs += self._shift
        return outputs


class Encoder:
    """An equivalent of the spaCy component `tok2vec`, to within rounding, that caches each word type's embedding.

    Attributes:
        width: The length of a token's vector.
    """

    def __init__(self, tok2vec: Any) -> None:
        nodes = list(tok2vec.model.walk(order="dfs_pre"))
        maxouts = [node for node in nodes if node.name == "maxout"]
        layer_norms = [node for node in nodes if node.name == "layernorm"]
        self._embedding_tables = [node for node in nodes if node.name == "hashembed"]
        self._embedding_layer, *self._window_layers = map(_NormalizedMaxout, maxouts, layer_norms)
        self.width = self._embedding_layer.width
        self._embedding_id_by_key: dict[int, int] = {}
        self._embeddings = np.empty((_INITIAL_CACHE_ROW_COUNT, self.width), np.float32)

    def embed_tokens(self, attributes: Ints) -> Ints:
        """Compute and cache the embeddings of any new word types.

        Args:
            attributes: Each token's `EMBEDDED_ATTRIBUTES`, as `uint64` with shape `(n_tokens, n_attributes)`.

        Returns:
            Each token's embedding id for `encode_tokens`, with shape `(n_tokens,)`.
        """
        keys, first_tokens, inverse = np.unique(attributes @ _HASH_MULTIPLIERS, return_index=True, return_inverse=True)
        id_by_key = self._embedding_id_by_key
        previous_count = len(id_by_key)
        embedding_ids = np.array([id_by_key.setdefault(key, len(id_by_key)) for key in keys.tolist()], np.int64)
        current_count = len(id_by_key)
        if current_count > len(self._embeddings):
            self._embeddings = np.resize(self._embeddings, (current_count * 3 // 2, self.width))
        if current_count > previous_count:
            new_attributes = attributes[first_tokens[embedding_ids >= previous_count]]
            self._embeddings[previous_count:current_count] = self._compute_embeddings(new_attributes)
        return embedding_ids[inverse]

    def encode_tokens(self, embedding_ids: Ints, passage_offsets: Ints) -> Floats:
        """Return the contextual vectors of the tokens of consecutive passages, with shape `(n_tokens, width)`.

        Args:
            embedding_ids: The result of `embed_tokens`, with shape `(n_tokens,)`.
            passage_offsets: The token offsets of the passages, from 0, with shape `(n_passages + 1,)`.
        """
        # Each layer reads one token on each side, so one padding token for each layer isolates the passages.
        padding = len(self._window_layers)
        padded_indices = np.arange(len(embedding_ids)) + padding * (get_segment_ids(passage_offsets) + 1)
        padded_embeddings = np.zeros((len(embedding_ids) + padding * len(passage_offsets), self.width), np.float32)
        padded_embeddings[padded_indices] = self._embeddings[embedding_ids]

        # A column of `windows` is the previous, current and next token's state, and then a 1 for the bias.
        windows = np.zeros((3 * self.width + 1, len(padded_embeddings)), np.float32)
        windows[-1] = 1
        previous_states, states, next_states = windows[:-1].reshape(3, self.width, -1)
        states[:] = padded_embeddings.T
        for layer in self._window_layers:
            previous_states[:, 1:], next_states[:, :-1] = states[:, :-1], states[:, 1:]
            states += layer(windows)
        return np.asarray(states.T[padded_indices], order="C")

    def _compute_embeddings(self, attributes: Ints) -> Floats:
        """Map `attributes` of shape `(n_types, n_attributes)` to shape `(n_types, width)`."""
        vectors = [table.predict(attributes[:, column].copy()) for column, table in enumerate(self._embedding_tables)]
        inputs = np.hstack([*vectors, np.ones((len(attributes), 1), np.float32)])
        # One matrix product for each word type. BLAS rounds a row differently depending on the adjacent rows, and a
        # parse must not depend on the other words that a worker has processed.
        return self._embedding_layer(inputs[:, :, None])[:, :, 0]
