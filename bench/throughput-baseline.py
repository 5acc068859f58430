"""Times sentence-transformers, at its defaults, on the JSON list of passages on standard input."""

import json
import sys
import time

from sentence_transformers import SentenceTransformer

passages = json.load(sys.stdin)
model = SentenceTransformer(sys.argv[1], device="cpu")
model.encode(passages[:8])
seconds = []
for _ in range(int(sys.argv[2])):
    began = time.perf_counter()
    vectors = model.encode(passages, normalize_embeddings=True)
    seconds.append(time.perf_counter() - began)
print(json.dumps({"seconds": seconds, "vectors": vectors.tolist()}))
