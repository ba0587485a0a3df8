import numpy as np

from eventdb.parsing import pipelines
from tests import samples
from tests.parsing.support import INFORMAL_TEXT, NORMALIZED_TEXT, parse_texts


def test_token_vectors_are_independent_of_other_documents(monkeypatch):
    def encode_last_text(*texts):
        """Parse `texts` with a new pipeline instance, and return the vectors of the last block."""
        monkeypatch.setattr(pipelines, "_pipeline_cache", {})
        encoder = pipelines.get_pipeline(pipelines.DEFAULT_PARSER).encoder
        encode_tokens = encoder.encode_tokens
        vector_blocks = []

        def record_vectors(*arguments):
            vector_blocks.append(encode_tokens(*arguments))
            return vector_blocks[-1]

        encoder.encode_tokens = record_vectors
        parse_texts(*texts)
        return vector_blocks[-1]

    expected_vectors = encode_last_text(NORMALIZED_TEXT)
    vectors = encode_last_text(INFORMAL_TEXT, samples.generate_corpus(1)[0].text, NORMALIZED_TEXT)
    assert np.array_equal(vectors, expected_vectors)
