"""Ranking and labels of narrow classes from ten seeds, judged by WordNet's first sense with the WordNet prior off.

python benchmarks/narrow_classes.py CORPUS [--split report|design] [--method kernel|linear]

The seeds are drawn from the more frequent half of a class, and are not judged. Nor are terms with only a minor sense in
the class. A class is skipped unless 20 to 120 of its members are terms of the corpus.
"""

import argparse
import random
from collections import defaultdict
from statistics import mean

from sklearn.metrics import average_precision_score, f1_score

import eventdb
from eventdb.client import Database
from eventdb.parsing.languages.english.wordnet import get_wordnet

SEED_COUNT = 10
CLASS_SIZES = range(20, 121)
SYNSETS_BY_SPLIT = {
    "design": """sport.n.01 insect.n.01 reptile.n.01 building.n.01 clothing.n.01 drug.n.01 furniture.n.01
        wheeled_vehicle.n.01 room.n.01 weapon.n.01 external_body_part.n.01 science.n.01 musical_composition.n.01
        beverage.n.01 nutriment.n.01 body_of_water.n.01 scientist.n.01 athlete.n.01 musician.n.01
        spiritual_being.n.01 woody_plant.n.01 payment.n.01 monetary_unit.n.01 symptom.n.01 metallic_element.n.01
        time_period.n.01 road.n.01 publication.n.01 writer.n.01 chemical_process.n.01""",
    "report": """crime.n.01 carnivore.n.01 ungulate.n.01 bird.n.01 implement.n.01 musical_instrument.n.01 aircraft.n.01
        measuring_instrument.n.01 container.n.01 vessel.n.02 organ.n.01 doctrine.n.01 legal_document.n.01
        emotion.n.01 produce.n.01 geological_formation.n.01 relative.n.01 clergyman.n.01 criminal.n.01
        serviceman.n.01 atmospheric_phenomenon.n.01 plant_organ.n.01 linear_unit.n.01 disease.n.01 mineral.n.01
        protein.n.01 microorganism.n.01 machine.n.01 housing.n.01 administrative_district.n.01""",
}


def read_term_scores(db: Database, corpus: str, **parameters: object) -> list[dict]:
    """Bootstrap a temporary version, and return the rows of the terms that the corpus has, most frequent first."""
    version = db.bootstrap("benchmark-class", corpus=corpus, label="MEMBER", wordnet=False, **parameters)
    query = """SELECT term, score FROM term_scores WHERE model = %s AND version = %s AND count > 0
               ORDER BY count DESC, term"""
    rows = db.sql(query, [version.name, version.version])
    db.models.delete(version)
    return rows


def list_members(terms: list[str]) -> tuple[dict[str, list[str]], dict[str, set[str]]]:
    """Return the terms whose first sense is under each synset, and the terms with any sense under it."""
    wordnet, members, related_terms = get_wordnet(), defaultdict(list), defaultdict(set)
    for term in terms:
        for rank, synset in enumerate(wordnet.get_senses(term, "n")):
            for ancestor in wordnet.get_ancestors(synset):
                related_terms[wordnet.names[ancestor]].add(term)
                if rank == 0:
                    members[wordnet.names[ancestor]].append(term)
    return members, related_terms


def score_ranking(rows: list[dict], members: set[str], excluded_terms: set[str]) -> tuple[float, float]:
    """Return the average precision of the ranking, and the F1 of the labels."""
    judged_rows = [row for row in rows if row["term"] not in excluded_terms]
    is_member, scores = [row["term"] in members for row in judged_rows], [row["score"] for row in judged_rows]
    return average_precision_score(is_member, scores), f1_score(is_member, [score > 0 for score in scores])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--split", choices=list(SYNSETS_BY_SPLIT), default="report")
    parser.add_argument("--method", choices=["kernel", "linear"], default="kernel")
    arguments = parser.parse_args()
    db, results = eventdb.connect(), []
    terms = [row["term"] for row in read_term_scores(db, arguments.corpus, positive=["thing"], rounds=0)]
    members_by_synset, related_terms = list_members(terms)
    print("| Class | Members | Average precision | At round 0 | F1 |\n|---|---|---|---|---|")
    for synset in SYNSETS_BY_SPLIT[arguments.split].split():
        members = members_by_synset[synset]
        if len(members) in CLASS_SIZES:
            seeds = random.Random(synset).sample(members[: max(len(members) // 2, SEED_COUNT + 2)], SEED_COUNT)
            excluded_terms = related_terms[synset].difference(members).union(seeds)
            (precision, f1), (initial_precision, _) = (
                score_ranking(
                    read_term_scores(db, arguments.corpus, positive=seeds, method=arguments.method, rounds=rounds),
                    set(members),
                    excluded_terms,
                )
                for rounds in (None, 0)
            )
            results.append((precision, initial_precision, f1))
            print(f"| {synset} | {len(members)} | {precision:.3f} | {initial_precision:.3f} | {f1:.3f} |", flush=True)
    print("| Mean | |", *(f"{mean(values):.3f} |" for values in zip(*results, strict=True)))
    print(f"No worse than round 0: {sum(final >= initial for final, initial, _ in results)} of {len(results)}")


if __name__ == "__main__":
    main()
