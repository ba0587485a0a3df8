"""spaCy's transition-based parser, with its network evaluated in NumPy for many passages at once."""

from typing import Any, cast

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from eventdb.arrays import Floats


class TransitionParser:
    """A scorer of transitions for the `parser` component of `nlp`, which maintains the states and applies them.

    A state has a fixed number of feature slots, each of which is a token or empty. The hidden layer is a two-piece
    maxout over the sum of the slots' contributions, which are precomputed for each token.
    """

    def __init__(self, nlp: Language) -> None:
        self._component = cast(Any, nlp.get_pipe("parser"))
        model = self._component.model

        projection_layer = model.get_ref("tok2vec").layers[-1]
        self._projection_weights = projection_layer.get_param("W").T.copy()
        self._projection_bias = projection_layer.get_param("b")

        hidden_layer = model.get_ref("lower")
        self._slot_count, self._hidden_width, self._piece_count, input_width = hidden_layer.get_param("W").shape
        self._hidden_weights = hidden_layer.get_param("W").transpose(3, 0, 2, 1).reshape(input_width, -1).copy()
        self._hidden_bias = hidden_layer.get_param("b").T.ravel()
        self._empty_slot_contributions = hidden_layer.get_param("pad").swapaxes(-1, -2).ravel()

        # Double precision, so that rounding that depends on the other states in a batch cannot change a transition.
        output_layer = model.get_ref("upper")
        self._output_weights = output_layer.get_param("W").T.astype(np.float64)
        self._output_bias = output_layer.get_param("b").astype(np.float64)

        # spaCy exposes its feature extractor only on the result of a prediction.
        dummy_doc = nlp.make_doc("dummy")
        dummy_doc.tensor = np.zeros((1, len(self._projection_weights)), np.float32)
        self._get_slot_tokens = model.predict([dummy_doc]).get_token_ids

        # Reused between calls, because the page faults of a new buffer cost as much as the matrix product.
        self._contribution_buffer = np.empty((0, len(self._empty_slot_contributions)), np.float32)

    def annotate_docs(self, docs: list[Doc], vector_blocks: list[Floats]) -> None:
        """Set the heads, dependency labels and sentence starts of `docs` in place.

        Args:
            docs: The tokenized passages.
            vector_blocks: The vectors of all their tokens in order, in any number of `(n_tokens, width)` blocks.
        """
        contributions = self._compute_contributions(vector_blocks).reshape(-1, self._piece_count * self._hidden_width)
        # Row `(token + 1) * slot_count + slot` is a token's contribution from one slot. An empty slot has token -1.
        slot_offsets = np.arange(self._slot_count)[:, None] + self._slot_count
        states = active_states = self._component.moves.init_batch(docs)
        while active_states:
            rows_by_slot = self._get_slot_tokens(active_states).T * self._slot_count + slot_offsets
            pieces = contributions.take(rows_by_slot[0], axis=0)
            for rows in rows_by_slot[1:]:
                pieces += contributions.take(rows, axis=0)
            pieces += self._hidden_bias
            hidden = np.maximum(pieces[:, : self._hidden_width], pieces[:, self._hidden_width :], dtype=np.float64)
            scores = hidden @ self._output_weights
            scores += self._output_bias
            active_states = self._component.transition_states(active_states, scores.astype(np.float32))
        self._component.set_annotations(docs, states)

    def _compute_contributions(self, vector_blocks: list[Floats]) -> Floats:
        """Return a buffer whose row `token + 1` is the token's contribution to the hidden layer from every slot.

        Row 0 is for empty slots, and any rows after the last token are unused.
        """
        row_count = 1 + sum(map(len, vector_blocks))
        if row_count > len(self._contribution_buffer):
            self._contribution_buffer = np.empty((row_count, len(self._empty_slot_contributions)), np.float32)
            self._contribution_buffer[0] = self._empty_slot_contributions
        start_row = 1
        for vectors in vector_blocks:
            end_row = start_row + len(vectors)
            projected_vectors = vectors @ self._projection_weights + self._projection_bias
            np.matmul(projected_vectors, self._hidden_weights, out=self._contribution_buffer[start_row:end_row])
            start_row = end_row
        return self._contribution_buffer
