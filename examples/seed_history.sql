-- The first event noun that each round of bootstrapping added to the shipped lexicon, and what drew it in.
SELECT DISTINCT ON (round) round, term, score, pulled_by
FROM seed_history
WHERE model = 'starter-nouns' AND label = 'EVENT' AND round BETWEEN 1 AND 8
ORDER BY round, score DESC;
