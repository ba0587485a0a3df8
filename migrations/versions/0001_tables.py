"""Create the tables."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "concepts",
        sa.Column("model_id", sa.Integer(), autoincrement=False, nullable=False, comment="Its row of models."),
        sa.Column(
            "number", sa.Integer(), autoincrement=False, nullable=False, comment="From 0, which stands for none."
        ),
        sa.Column(
            "name", sa.Text(collation="C"), nullable=False, comment="Such as strike/n, event.n.01, tag:NN or word-1."
        ),
        sa.PrimaryKeyConstraint("model_id", "number", name=op.f("concepts_pkey")),
        schema="eventdb",
        comment="The lemmas, synsets, tags and slots that a version's features are made of.",
    )
    op.create_index("concepts_name", "concepts", ["model_id", "name"], unique=False, schema="eventdb")
    op.create_table(
        "corpora",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False, comment="Local to this database."),
        sa.Column("name", sa.Text(collation="C"), nullable=False, comment="What --corpus calls it."),
        sa.Column("kind", sa.Text(collation="C"), nullable=False, comment="text, subset or counts."),
        sa.Column(
            "parser", sa.Text(collation="C"), nullable=False, comment="The spaCy pipeline that parses its documents."
        ),
        sa.Column("parent_id", sa.Integer(), nullable=True, comment="The corpus that a subset is part of."),
        sa.Column(
            "definition",
            postgresql.JSONB(none_as_null=True, astext_type=sa.Text()),
            nullable=True,
            comment="How a subset was chosen, or where counts came from.",
        ),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
            comment="Start of the transaction that wrote the row.",
        ),
        sa.CheckConstraint("(kind = 'subset') = (parent_id IS NOT NULL)", name=op.f("corpora_subset_has_parent")),
        sa.CheckConstraint("kind IN ('text', 'subset', 'counts')", name=op.f("corpora_kind")),
        sa.ForeignKeyConstraint(["parent_id"], ["eventdb.corpora.id"], name=op.f("corpora_parent_id_fkey")),
        sa.PrimaryKeyConstraint("id", name=op.f("corpora_pkey")),
        sa.UniqueConstraint("name", name=op.f("corpora_name_key")),
        schema="eventdb",
        comment="A named set of documents, a subset of one, or counts with no text.",
    )
    op.create_table(
        "feature_edges",
        sa.Column("model_id", sa.Integer(), autoincrement=False, nullable=False, comment="Its row of models."),
        sa.Column(
            "task",
            sa.SmallInteger(),
            autoincrement=False,
            nullable=False,
            comment="0 for recognition; -1 for non-events; n for the version's nth class against the rest.",
        ),
        sa.Column(
            "feature",
            sa.BigInteger(),
            autoincrement=False,
            nullable=False,
            comment="target << 42 | slot << 21 | context, as numbers in concepts. feature_name() spells it.",
        ),
        sa.Column(
            "parent", sa.BigInteger(), nullable=True, comment="Its nearest surviving ancestor; NULL under the root."
        ),
        sa.PrimaryKeyConstraint("model_id", "task", "feature", name=op.f("feature_edges_pkey")),
        schema="eventdb",
        comment="The feature tree of each task. The view feature_tree spells it out.",
    )
    op.create_index(
        "feature_edges_children", "feature_edges", ["model_id", "task", "parent"], unique=False, schema="eventdb"
    )
    op.create_table(
        "feature_stats",
        sa.Column("model_id", sa.Integer(), autoincrement=False, nullable=False, comment="Its row of models."),
        sa.Column(
            "task",
            sa.SmallInteger(),
            autoincrement=False,
            nullable=False,
            comment="0 for recognition; -1 for non-events; n for the version's nth class against the rest.",
        ),
        sa.Column(
            "feature",
            sa.BigInteger(),
            autoincrement=False,
            nullable=False,
            comment="target << 42 | slot << 21 | context, as numbers in concepts. feature_name() spells it.",
        ),
        sa.Column("total", sa.Integer(), nullable=False, comment="Tokens that have it; for a class, tokens of events."),
        sa.Column("positive", sa.Integer(), nullable=False, comment="Those of them that are events, or of the class."),
        sa.Column(
            "lift",
            sa.REAL(),
            nullable=False,
            comment="P(positive | feature) / P(positive), unless the recipe says otherwise.",
        ),
        sa.Column("chi2", sa.REAL(), nullable=False, comment="Chi-square of the 2x2 table."),
        sa.Column("gain", sa.REAL(), nullable=False, comment="Information gain, in bits."),
        sa.Column(
            "outcome",
            sa.Enum(
                "kept", "mostly negative", "covered", "beaten below", "ranked too low", name="outcome", schema="eventdb"
            ),
            nullable=False,
            comment="Kept, or why not.",
        ),
        sa.Column("covered_by", sa.BigInteger(), nullable=True, comment="The ancestor that TSEL picked in its place."),
        sa.PrimaryKeyConstraint("model_id", "task", "feature", name=op.f("feature_stats_pkey")),
        schema="eventdb",
        comment="Each feature seen twice or more in training. The view selections spells it out.",
    )
    op.create_table(
        "features",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False, comment="Local to this database."),
        sa.Column(
            "role", sa.Text(collation="C"), nullable=False, comment="Whether the term is the head or the dependent."
        ),
        sa.Column(
            "relation",
            sa.Text(collation="C"),
            nullable=False,
            comment="The logical relation, such as object or prep_of.",
        ),
        sa.Column("other", sa.Text(collation="C"), nullable=False, comment="The lemma at the other end."),
        sa.CheckConstraint("role IN ('head', 'dependent')", name=op.f("features_role")),
        sa.PrimaryKeyConstraint("id", name=op.f("features_pkey")),
        sa.UniqueConstraint("other", "relation", "role", name=op.f("features_other_relation_role_key")),
        schema="eventdb",
        comment="Dependency contexts: triples with a wildcard for the term.",
    )
    op.create_table(
        "model_names",
        sa.Column("name", sa.Text(collation="C"), autoincrement=False, nullable=False, comment="A model's name."),
        sa.Column("last_version", sa.Integer(), nullable=False, comment="The highest number given out."),
        sa.PrimaryKeyConstraint("name", name=op.f("model_names_pkey")),
        schema="eventdb",
        comment="Outlives its versions, so that a number is never used twice.",
    )
    op.create_table(
        "relations",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False, comment="Local to this database."),
        sa.Column("name", sa.Text(collation="C"), nullable=False, comment="Such as nsubj."),
        sa.CheckConstraint("id < 65536", name=op.f("relations_fits_parse")),
        sa.PrimaryKeyConstraint("id", name=op.f("relations_pkey")),
        sa.UniqueConstraint("name", name=op.f("relations_name_key")),
        schema="eventdb",
        comment="The parser's dependency relations, which parses refer to.",
    )
    op.create_table(
        "runs",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False, comment="Local to this database."),
        sa.Column("command", sa.Text(collation="C"), nullable=False, comment="Such as load or bootstrap."),
        sa.Column(
            "arguments",
            postgresql.JSONB(none_as_null=True, astext_type=sa.Text()),
            nullable=False,
            comment="What it was given.",
        ),
        sa.Column(
            "status",
            sa.Text(collation="C"),
            server_default="running",
            nullable=False,
            comment="running, finished or failed.",
        ),
        sa.Column("error", sa.Text(collation="C"), nullable=True, comment="Why it failed."),
        sa.Column(
            "username", sa.Text(collation="C"), nullable=False, comment="The operating-system account that ran it."
        ),
        sa.Column(
            "environment",
            postgresql.JSONB(none_as_null=True, astext_type=sa.Text()),
            nullable=False,
            comment="eventdb's version and source hash, its libraries, and the platform.",
        ),
        sa.Column(
            "resources",
            postgresql.JSONB(none_as_null=True, astext_type=sa.Text()),
            nullable=True,
            comment="Processor seconds and peak memory.",
        ),
        sa.Column(
            "started_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
            comment="When it began.",
        ),
        sa.Column(
            "finished_at", sa.DateTime(timezone=True), nullable=True, comment="When it ended, if it lived to say."
        ),
        sa.CheckConstraint("(status = 'failed') = (error IS NOT NULL)", name=op.f("runs_failure_has_reason")),
        sa.CheckConstraint("status IN ('running', 'finished', 'failed')", name=op.f("runs_status")),
        sa.PrimaryKeyConstraint("id", name=op.f("runs_pkey")),
        schema="eventdb",
        comment="One command that wrote to the database.",
    )
    op.create_index(
        "runs_running", "runs", ["id"], unique=False, schema="eventdb", postgresql_where=sa.text("status = 'running'")
    )
    op.create_table(
        "snapshots",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False, comment="Local to this database."),
        sa.Column(
            "identity",
            sa.Text(collation="C"),
            nullable=False,
            comment="Hash by which versions on the same data find and share it.",
        ),
        sa.Column(
            "corpora", sa.ARRAY(sa.Text()), nullable=False, comment="The names of the corpora that it was taken from."
        ),
        sa.Column("documents", sa.Integer(), nullable=False, comment="How many documents."),
        sa.Column("tokens", sa.BigInteger(), nullable=False, comment="How many tokens."),
        sa.Column(
            "documents_sha256",
            sa.Text(collation="C"),
            nullable=False,
            comment="Hash of the documents' hashes, in order of hash.",
        ),
        sa.Column(
            "min_feature_count",
            sa.Integer(),
            nullable=True,
            comment="Rarer features are left out. NULL: it has no counts.",
        ),
        sa.Column(
            "imported",
            sa.Boolean(),
            nullable=False,
            comment="It came in a bundle, so its sentences are not in this database.",
        ),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
            comment="Start of the transaction that wrote the row.",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("snapshots_pkey")),
        sa.UniqueConstraint("identity", name=op.f("snapshots_identity_key")),
        schema="eventdb",
        comment="A fixed set of revisions and their thresholded counts.",
    )
    op.create_table(
        "terms",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False, comment="Local to this database."),
        sa.Column("term", sa.Text(collation="C"), nullable=False, comment="A lower-cased lemma, compound or name."),
        sa.PrimaryKeyConstraint("id", name=op.f("terms_pkey")),
        sa.UniqueConstraint("term", name=op.f("terms_term_key")),
        schema="eventdb",
        comment="Nouns: the things that bootstrapping classifies.",
    )
    op.create_table(
        "weights",
        sa.Column("model_id", sa.Integer(), autoincrement=False, nullable=False, comment="Its row of models."),
        sa.Column(
            "feature",
            sa.BigInteger(),
            autoincrement=False,
            nullable=False,
            comment="target << 42 | slot << 21 | context, as numbers in concepts. feature_name() spells it.",
        ),
        sa.Column(
            "selected",
            sa.SmallInteger(),
            nullable=False,
            comment="Bit 1: selected for recognition. Bit 2: for classes.",
        ),
        sa.Column(
            "weights",
            sa.ARRAY(sa.Double()),
            nullable=False,
            comment="For an event, for continuing one, and then for each class.",
        ),
        sa.PrimaryKeyConstraint("model_id", "feature", name=op.f("weights_pkey")),
        schema="eventdb",
        comment="A trained version's classifiers. The view feature_weights spells them out.",
    )
    op.create_table(
        "words",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False, comment="Local to this database."),
        sa.Column(
            "form",
            sa.Text(collation="C"),
            nullable=False,
            comment="As the parser read it: quotes straight, accents composed.",
        ),
        sa.Column("lemma", sa.Text(collation="C"), nullable=False, comment="Its dictionary form."),
        sa.Column("pos", sa.Text(collation="C"), nullable=False, comment="Universal part of speech."),
        sa.Column("tag", sa.Text(collation="C"), nullable=False, comment="Penn Treebank tag."),
        sa.PrimaryKeyConstraint("id", name=op.f("words_pkey")),
        sa.UniqueConstraint("form", "lemma", "pos", "tag", name=op.f("words_form_lemma_pos_tag_key")),
        schema="eventdb",
        comment="Word types, which parses refer to.",
    )
    op.create_table(
        "documents",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False, comment="Local to this database."),
        sa.Column("corpus_id", sa.Integer(), nullable=False, comment="Its row of corpora."),
        sa.Column("load_id", sa.Integer(), nullable=False, comment="The load that stored it."),
        sa.Column("name", sa.Text(collation="C"), nullable=False, comment="The user's id for it."),
        sa.Column(
            "revision",
            sa.Integer(),
            nullable=False,
            comment="1, and one more each time the content under this name changes.",
        ),
        sa.Column(
            "is_current",
            sa.Boolean(),
            server_default="true",
            nullable=False,
            comment="False once a later revision is stored.",
        ),
        sa.Column("source", sa.Text(collation="C"), nullable=False, comment="The file that it was read from."),
        sa.Column("sha256", sa.LargeBinary(), nullable=False, comment="Hash of its text, labels and metadata."),
        sa.Column(
            "label_source",
            sa.Text(collation="C"),
            nullable=True,
            comment="gold, the version that predicted its labels, or NULL for none.",
        ),
        sa.Column("tokens", sa.Integer(), nullable=False, comment="Its length in tokens."),
        sa.Column(
            "metadata",
            postgresql.JSONB(none_as_null=True, astext_type=sa.Text()),
            nullable=False,
            comment="The input's other fields.",
        ),
        sa.Column(
            "text",
            sa.Text(collation="C"),
            nullable=False,
            comment="The text as given. Offsets count its code points from 0.",
        ),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
            comment="Start of the transaction that wrote the row.",
        ),
        sa.ForeignKeyConstraint(
            ["corpus_id"], ["eventdb.corpora.id"], name=op.f("documents_corpus_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("documents_pkey")),
        sa.UniqueConstraint("corpus_id", "name", "revision", name=op.f("documents_corpus_id_name_revision_key")),
        schema="eventdb",
        comment="One revision of a document. Only is_current ever changes.",
    )
    op.create_index(
        "documents_current",
        "documents",
        ["corpus_id", "name"],
        unique=True,
        schema="eventdb",
        postgresql_where=sa.text("is_current"),
    )
    op.create_table(
        "loads",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False, comment="Local to this database."),
        sa.Column("run_id", sa.Integer(), nullable=False, comment="Who loaded, when, and how it ended."),
        sa.Column("corpus_id", sa.Integer(), nullable=False, comment="Its row of corpora."),
        sa.Column("added", sa.Integer(), server_default="0", nullable=False, comment="New documents."),
        sa.Column(
            "revised",
            sa.Integer(),
            server_default="0",
            nullable=False,
            comment="Documents that replaced an earlier revision.",
        ),
        sa.Column(
            "unchanged", sa.Integer(), server_default="0", nullable=False, comment="Documents that were already stored."
        ),
        sa.Column("tokens", sa.BigInteger(), server_default="0", nullable=False, comment="Tokens stored."),
        sa.Column(
            "problems",
            sa.Integer(),
            server_default="0",
            nullable=False,
            comment="Files and records that could not be read.",
        ),
        sa.Column(
            "notes",
            postgresql.JSONB(none_as_null=True, astext_type=sa.Text()),
            server_default="{}",
            nullable=False,
            comment="Counts of what was mended or passed over, by kind.",
        ),
        sa.ForeignKeyConstraint(
            ["corpus_id"], ["eventdb.corpora.id"], name=op.f("loads_corpus_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["run_id"], ["eventdb.runs.id"], name=op.f("loads_run_id_fkey")),
        sa.PrimaryKeyConstraint("id", name=op.f("loads_pkey")),
        schema="eventdb",
        comment="One load into a corpus. Its figures grow with each committed batch.",
    )
    op.create_table(
        "models",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False, comment="Local to this database."),
        sa.Column("name", sa.Text(collation="C"), nullable=False, comment="The model's name."),
        sa.Column("version", sa.Integer(), nullable=False, comment="1, 2, 3 and so on under each name."),
        sa.Column("family", sa.Text(collation="C"), nullable=False, comment="bootstrapped or trained."),
        sa.Column(
            "parser", sa.Text(collation="C"), nullable=False, comment="The spaCy pipeline whose parses it learned from."
        ),
        sa.Column(
            "parameters",
            postgresql.JSONB(none_as_null=True, astext_type=sa.Text()),
            nullable=False,
            comment="The recipe, with every option resolved.",
        ),
        sa.Column(
            "summary",
            postgresql.JSONB(none_as_null=True, astext_type=sa.Text()),
            nullable=False,
            comment="Its sizes, and what was chosen while it was built.",
        ),
        sa.Column(
            "digests",
            postgresql.JSONB(none_as_null=True, astext_type=sa.Text()),
            nullable=False,
            comment="A hash of each input and each discrete result.",
        ),
        sa.Column("fingerprint", sa.Text(collation="C"), nullable=False, comment="Hash of the digests."),
        sa.Column("run_id", sa.Integer(), nullable=False, comment="The run that built or imported it."),
        sa.Column(
            "origin",
            postgresql.JSONB(none_as_null=True, astext_type=sa.Text()),
            nullable=True,
            comment="For an imported version, its first name and the run that built it.",
        ),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
            comment="Start of the transaction that wrote the row.",
        ),
        sa.CheckConstraint("family IN ('bootstrapped', 'trained')", name=op.f("models_family")),
        sa.ForeignKeyConstraint(["name"], ["eventdb.model_names.name"], name=op.f("models_name_fkey")),
        sa.ForeignKeyConstraint(["run_id"], ["eventdb.runs.id"], name=op.f("models_run_id_fkey")),
        sa.PrimaryKeyConstraint("id", name=op.f("models_pkey")),
        sa.UniqueConstraint("name", "version", name=op.f("models_name_version_key")),
        schema="eventdb",
        comment="A finished version. It is written whole in one transaction, and never changes.",
    )
    op.create_table(
        "segments",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False, comment="Local to this database."),
        sa.Column("corpus_id", sa.Integer(), nullable=False, comment="Its row of corpora."),
        sa.Column(
            "kind", sa.Text(collation="C"), nullable=False, comment="The terms counted: common, compound or proper."
        ),
        sa.Column("added", sa.ARRAY(sa.Integer()), nullable=False, comment="Documents whose triples it adds."),
        sa.Column(
            "removed",
            sa.ARRAY(sa.Integer()),
            nullable=False,
            comment="Replaced revisions, whose triples it takes away.",
        ),
        sa.Column("tokens", sa.BigInteger(), nullable=False, comment="Tokens added less tokens removed."),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
            comment="Start of the transaction that wrote the row.",
        ),
        sa.CheckConstraint("kind IN ('common', 'compound', 'proper')", name=op.f("segments_kind")),
        sa.ForeignKeyConstraint(
            ["corpus_id"], ["eventdb.corpora.id"], name=op.f("segments_corpus_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("segments_pkey")),
        schema="eventdb",
        comment="One appended change to a corpus's counts.",
    )
    op.create_index("segments_corpus", "segments", ["corpus_id", "kind"], unique=False, schema="eventdb")
    op.create_table(
        "snapshot_counts",
        sa.Column("snapshot_id", sa.Integer(), nullable=False, comment="Its row of snapshots."),
        sa.Column("term_id", sa.Integer(), nullable=False, comment="The term."),
        sa.Column(
            "feature_ids", sa.ARRAY(sa.Integer()), nullable=False, comment="The frequent features that it occurs with."
        ),
        sa.Column("counts", sa.ARRAY(sa.Integer()), nullable=False, comment="How often with each."),
        sa.CheckConstraint("cardinality(feature_ids) = cardinality(counts)", name=op.f("snapshot_counts_counts_align")),
        sa.ForeignKeyConstraint(
            ["snapshot_id"], ["eventdb.snapshots.id"], name=op.f("snapshot_counts_snapshot_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["term_id"], ["eventdb.terms.id"], name=op.f("snapshot_counts_term_id_fkey")),
        sa.PrimaryKeyConstraint("snapshot_id", "term_id", name=op.f("snapshot_counts_pkey")),
        schema="eventdb",
        comment="A term's vector in a snapshot.",
    )
    op.create_table(
        "annotations",
        sa.Column("document_id", sa.Integer(), nullable=False, comment="Its row of documents."),
        sa.Column(
            "number", sa.Integer(), autoincrement=False, nullable=False, comment="Its place in the document, from 0."
        ),
        sa.Column("start_char", sa.Integer(), nullable=False, comment="Offset of its first character."),
        sa.Column("end_char", sa.Integer(), nullable=False, comment="Offset just past its last character."),
        sa.Column("class", sa.Text(collation="C"), nullable=True, comment="Its class, if it has one."),
        sa.Column(
            "attributes",
            postgresql.JSONB(none_as_null=True, astext_type=sa.Text()),
            nullable=False,
            comment="Tense, aspect, polarity and the like.",
        ),
        sa.CheckConstraint("0 <= start_char AND start_char < end_char", name=op.f("annotations_span")),
        sa.ForeignKeyConstraint(
            ["document_id"], ["eventdb.documents.id"], name=op.f("annotations_document_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("document_id", "number", name=op.f("annotations_pkey")),
        schema="eventdb",
        comment="An event that came with a document. documents.label_source says who marked it.",
    )
    op.create_table(
        "clues",
        sa.Column("model_id", sa.Integer(), nullable=False, comment="Its row of models."),
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False, comment="From 0."),
        sa.Column("kind", sa.Text(collation="C"), nullable=False, comment="Such as seed, context or suffix."),
        sa.Column("name", sa.Text(collation="C"), nullable=False, comment="Which seed, context or suffix."),
        sa.ForeignKeyConstraint(
            ["model_id"], ["eventdb.models.id"], name=op.f("clues_model_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("model_id", "number", name=op.f("clues_pkey")),
        schema="eventdb",
        comment="The pieces of evidence that a version's lexicon refers to.",
    )
    op.create_table(
        "context_weights",
        sa.Column("model_id", sa.Integer(), nullable=False, comment="Its row of models."),
        sa.Column("feature_id", sa.Integer(), nullable=False, comment="A context."),
        sa.Column("weight", sa.Double(), nullable=False, comment="What it adds to a mention's log odds."),
        sa.ForeignKeyConstraint(["feature_id"], ["eventdb.features.id"], name=op.f("context_weights_feature_id_fkey")),
        sa.ForeignKeyConstraint(
            ["model_id"], ["eventdb.models.id"], name=op.f("context_weights_model_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("model_id", "feature_id", name=op.f("context_weights_pkey")),
        schema="eventdb",
        comment="A linear model of single mentions. Mixtures have none.",
    )
    op.create_table(
        "decisions",
        sa.Column("model_id", sa.Integer(), nullable=False, comment="Its row of models."),
        sa.Column("term_id", sa.Integer(), nullable=False, comment="The seed."),
        sa.Column("positive", sa.Boolean(), nullable=False, comment="The side that it was on."),
        sa.Column("accepted", sa.Boolean(), nullable=False, comment="Accepted, or rejected."),
        sa.Column("decided_by", sa.Text(collation="C"), nullable=False, comment="Who decided."),
        sa.Column("decided_at", sa.DateTime(timezone=True), nullable=False, comment="When."),
        sa.ForeignKeyConstraint(
            ["model_id"], ["eventdb.models.id"], name=op.f("decisions_model_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["term_id"], ["eventdb.terms.id"], name=op.f("decisions_term_id_fkey")),
        sa.PrimaryKeyConstraint("model_id", "term_id", name=op.f("decisions_pkey")),
        schema="eventdb",
        comment="A person's verdict on a seed, made for this version or inherited.",
    )
    op.create_table(
        "evaluations",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False, comment="Local to this database."),
        sa.Column("run_id", sa.Integer(), nullable=False, comment="The run that measured it."),
        sa.Column("model_id", sa.Integer(), nullable=True, comment="Its row of models."),
        sa.Column(
            "name", sa.Text(collation="C"), nullable=False, comment="evaluate, crossval, or the experiment's name."
        ),
        sa.Column("corpora", sa.ARRAY(sa.Text()), nullable=False, comment="The labelled corpora."),
        sa.Column(
            "documents_sha256",
            sa.Text(collation="C"),
            nullable=False,
            comment="Hash of the hashes of the documents that were scored.",
        ),
        sa.Column(
            "parameters",
            postgresql.JSONB(none_as_null=True, astext_type=sa.Text()),
            nullable=False,
            comment="All that is needed to measure it again.",
        ),
        sa.Column(
            "figures",
            postgresql.JSONB(none_as_null=True, astext_type=sa.Text()),
            nullable=False,
            comment="What the command printed with --json.",
        ),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
            comment="Start of the transaction that wrote the row.",
        ),
        sa.ForeignKeyConstraint(
            ["model_id"], ["eventdb.models.id"], name=op.f("evaluations_model_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["run_id"], ["eventdb.runs.id"], name=op.f("evaluations_run_id_fkey")),
        sa.PrimaryKeyConstraint("id", name=op.f("evaluations_pkey")),
        schema="eventdb",
        comment="The result of evaluate, crossval or an experiment.",
    )
    op.create_table(
        "lexicon",
        sa.Column("model_id", sa.Integer(), nullable=False, comment="Its row of models."),
        sa.Column("term_id", sa.Integer(), nullable=False, comment="The term."),
        sa.Column("score", sa.Double(), nullable=False, comment="Log odds that it belongs to the class."),
        sa.Column("count", sa.Integer(), nullable=False, comment="Its triples in the snapshot."),
        sa.Column("clues", sa.ARRAY(sa.Integer()), nullable=False, comment="Numbers in clues."),
        sa.Column(
            "strengths",
            sa.ARRAY(sa.Double()),
            nullable=False,
            comment="For each: a context's count, or a seed's share or likeness.",
        ),
        sa.Column(
            "contributions", sa.ARRAY(sa.Double()), nullable=False, comment="For each: what it adds to the score."
        ),
        sa.ForeignKeyConstraint(
            ["model_id"], ["eventdb.models.id"], name=op.f("lexicon_model_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["term_id"], ["eventdb.terms.id"], name=op.f("lexicon_term_id_fkey")),
        sa.PrimaryKeyConstraint("model_id", "term_id", name=op.f("lexicon_pkey")),
        schema="eventdb",
        comment="A term's score in a version, and the evidence that adds up to it.",
    )
    op.create_table(
        "model_inputs",
        sa.Column("model_id", sa.Integer(), nullable=False, comment="Its row of models."),
        sa.Column(
            "number", sa.Integer(), autoincrement=False, nullable=False, comment="Its place among the version's inputs."
        ),
        sa.Column("role", sa.Text(collation="C"), nullable=False, comment="corpus, validate or candidates."),
        sa.Column("snapshot_id", sa.Integer(), nullable=False, comment="The pinned data."),
        sa.ForeignKeyConstraint(
            ["model_id"], ["eventdb.models.id"], name=op.f("model_inputs_model_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["snapshot_id"], ["eventdb.snapshots.id"], name=op.f("model_inputs_snapshot_id_fkey")),
        sa.PrimaryKeyConstraint("model_id", "number", name=op.f("model_inputs_pkey")),
        schema="eventdb",
        comment="The data that a version was built on.",
    )
    op.create_table(
        "model_parents",
        sa.Column("model_id", sa.Integer(), nullable=False, comment="Its row of models."),
        sa.Column("role", sa.Text(collation="C"), autoincrement=False, nullable=False, comment="revises, or lexicon."),
        sa.Column("parent_id", sa.Integer(), nullable=False, comment="The other version."),
        sa.ForeignKeyConstraint(
            ["model_id"], ["eventdb.models.id"], name=op.f("model_parents_model_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["parent_id"], ["eventdb.models.id"], name=op.f("model_parents_parent_id_fkey")),
        sa.PrimaryKeyConstraint("model_id", "role", name=op.f("model_parents_pkey")),
        schema="eventdb",
        comment="The versions that a version was derived from, or uses.",
    )
    op.create_table(
        "rounds",
        sa.Column("model_id", sa.Integer(), nullable=False, comment="Its row of models."),
        sa.Column("round", sa.Integer(), autoincrement=False, nullable=False, comment="From 0."),
        sa.Column("positives", sa.Integer(), nullable=False, comment="Seeds of the class."),
        sa.Column("negatives", sa.Integer(), nullable=False, comment="Seeds of its complement."),
        sa.Column(
            "validation",
            postgresql.JSONB(none_as_null=True, astext_type=sa.Text()),
            nullable=True,
            comment="Accuracy on the validation corpus, or on held-back seeds.",
        ),
        sa.ForeignKeyConstraint(
            ["model_id"], ["eventdb.models.id"], name=op.f("rounds_model_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("model_id", "round", name=op.f("rounds_pkey")),
        schema="eventdb",
        comment="The state after each round. Round 0 has the given seeds alone.",
    )
    op.create_table(
        "seeds",
        sa.Column("model_id", sa.Integer(), nullable=False, comment="Its row of models."),
        sa.Column("term_id", sa.Integer(), nullable=False, comment="The seed."),
        sa.Column(
            "positive", sa.Boolean(), nullable=False, comment="Whether it is a seed of the class or of its complement."
        ),
        sa.Column("round", sa.Integer(), nullable=False, comment="0 for given seeds."),
        sa.Column("score", sa.Double(), nullable=True, comment="The log odds that earned it its place."),
        sa.Column(
            "source",
            sa.Text(collation="C"),
            nullable=False,
            comment="given, chosen (for want of given negatives), accepted (by a person) or bootstrapped.",
        ),
        sa.Column(
            "dropped_round", sa.Integer(), nullable=True, comment="The first round without it, if it was dropped."
        ),
        sa.Column(
            "pulled_by",
            sa.ARRAY(sa.Text()),
            nullable=False,
            comment="The earlier seeds of its side that it was most like.",
        ),
        sa.CheckConstraint("(round > 0) = (source = 'bootstrapped')", name=op.f("seeds_given_at_round_0")),
        sa.CheckConstraint("source IN ('given', 'chosen', 'accepted', 'bootstrapped')", name=op.f("seeds_source")),
        sa.CheckConstraint("dropped_round > round", name=op.f("seeds_dropped_after_entering")),
        sa.ForeignKeyConstraint(
            ["model_id"], ["eventdb.models.id"], name=op.f("seeds_model_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["term_id"], ["eventdb.terms.id"], name=op.f("seeds_term_id_fkey")),
        sa.PrimaryKeyConstraint("model_id", "term_id", name=op.f("seeds_pkey")),
        schema="eventdb",
        comment="Each seed of a version, at the round in which it entered.",
    )
    op.create_table(
        "sentences",
        sa.Column("document_id", sa.Integer(), nullable=False, comment="Its row of documents."),
        sa.Column(
            "start_char", sa.Integer(), autoincrement=False, nullable=False, comment="Offset of its first character."
        ),
        sa.Column("end_char", sa.Integer(), nullable=False, comment="Offset just past its last character."),
        sa.Column("number", sa.Integer(), nullable=False, comment="Its place in the document, from 0."),
        sa.Column(
            "parse",
            sa.LargeBinary(),
            nullable=False,
            comment="14 bytes a token: word id, start, length, distance to head, relation id.",
        ),
        sa.Column(
            "text",
            sa.Text(collation="C"),
            nullable=False,
            comment="A copy: cutting it out of the document takes time in proportion to its offset.",
        ),
        sa.ForeignKeyConstraint(
            ["document_id"], ["eventdb.documents.id"], name=op.f("sentences_document_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("document_id", "start_char", name=op.f("sentences_pkey")),
        schema="eventdb",
        comment="A sentence and its parse. The view tokens unpacks it.",
    )
    op.create_table(
        "snapshot_documents",
        sa.Column("snapshot_id", sa.Integer(), nullable=False, comment="Its row of snapshots."),
        sa.Column("document_id", sa.Integer(), nullable=False, comment="A pinned revision."),
        sa.ForeignKeyConstraint(
            ["document_id"], ["eventdb.documents.id"], name=op.f("snapshot_documents_document_id_fkey")
        ),
        sa.ForeignKeyConstraint(
            ["snapshot_id"],
            ["eventdb.snapshots.id"],
            name=op.f("snapshot_documents_snapshot_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("snapshot_id", "document_id", name=op.f("snapshot_documents_pkey")),
        schema="eventdb",
        comment="The revisions that a snapshot pins.",
    )
    op.create_index(
        "snapshot_documents_document", "snapshot_documents", ["document_id"], unique=False, schema="eventdb"
    )
    op.create_table(
        "snapshot_segments",
        sa.Column("snapshot_id", sa.Integer(), nullable=False, comment="Its row of snapshots."),
        sa.Column("segment_id", sa.Integer(), nullable=False, comment="A pinned segment."),
        sa.ForeignKeyConstraint(
            ["segment_id"], ["eventdb.segments.id"], name=op.f("snapshot_segments_segment_id_fkey")
        ),
        sa.ForeignKeyConstraint(
            ["snapshot_id"],
            ["eventdb.snapshots.id"],
            name=op.f("snapshot_segments_snapshot_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("snapshot_id", "segment_id", name=op.f("snapshot_segments_pkey")),
        schema="eventdb",
        comment="The segments that a snapshot sums.",
    )
    op.create_table(
        "subset_documents",
        sa.Column("corpus_id", sa.Integer(), nullable=False, comment="Its row of corpora."),
        sa.Column("document_id", sa.Integer(), nullable=False, comment="A member."),
        sa.ForeignKeyConstraint(
            ["corpus_id"], ["eventdb.corpora.id"], name=op.f("subset_documents_corpus_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["document_id"], ["eventdb.documents.id"], name=op.f("subset_documents_document_id_fkey")
        ),
        sa.PrimaryKeyConstraint("corpus_id", "document_id", name=op.f("subset_documents_pkey")),
        schema="eventdb",
        comment="The revisions that a subset names.",
    )
    op.create_index("subset_documents_document", "subset_documents", ["document_id"], unique=False, schema="eventdb")
    op.create_table(
        "taggings",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False, comment="Local to this database."),
        sa.Column("model_id", sa.Integer(), nullable=False, comment="Its row of models."),
        sa.Column("corpus_id", sa.Integer(), nullable=False, comment="Its row of corpora."),
        sa.Column("document_id", sa.Integer(), nullable=False, comment="Its row of documents."),
        sa.Column("threshold", sa.Double(), nullable=False, comment="Mentions that scored no higher were left out."),
        sa.Column("run_id", sa.Integer(), nullable=False, comment="The run that tagged it."),
        sa.ForeignKeyConstraint(
            ["corpus_id"], ["eventdb.corpora.id"], name=op.f("taggings_corpus_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["document_id"], ["eventdb.documents.id"], name=op.f("taggings_document_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["model_id"], ["eventdb.models.id"], name=op.f("taggings_model_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["run_id"], ["eventdb.runs.id"], name=op.f("taggings_run_id_fkey")),
        sa.PrimaryKeyConstraint("id", name=op.f("taggings_pkey")),
        sa.UniqueConstraint(
            "document_id", "model_id", "corpus_id", name=op.f("taggings_document_id_model_id_corpus_id_key")
        ),
        schema="eventdb",
        comment="A version's pass over one document, whether or not it found anything.",
    )
    op.create_table(
        "triple_counts",
        sa.Column("term_id", sa.Integer(), nullable=False, comment="The term."),
        sa.Column("segment_id", sa.Integer(), nullable=False, comment="Its row of segments."),
        sa.Column("feature_ids", sa.ARRAY(sa.Integer()), nullable=False, comment="The features that it occurs with."),
        sa.Column(
            "counts",
            sa.ARRAY(sa.Integer()),
            nullable=False,
            comment="How often with each; negative where a revision was replaced.",
        ),
        sa.Column("document_ids", sa.ARRAY(sa.Integer()), nullable=False, comment="The document of each occurrence."),
        sa.Column(
            "start_chars", sa.ARRAY(sa.Integer()), nullable=False, comment="The offset of each occurrence's head word."
        ),
        sa.CheckConstraint(
            "cardinality(document_ids) = cardinality(start_chars)", name=op.f("triple_counts_places_align")
        ),
        sa.CheckConstraint("cardinality(feature_ids) = cardinality(counts)", name=op.f("triple_counts_counts_align")),
        sa.ForeignKeyConstraint(
            ["segment_id"], ["eventdb.segments.id"], name=op.f("triple_counts_segment_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["term_id"], ["eventdb.terms.id"], name=op.f("triple_counts_term_id_fkey")),
        sa.PrimaryKeyConstraint("term_id", "segment_id", name=op.f("triple_counts_pkey")),
        schema="eventdb",
        comment="A term's counts and places in one segment. The view triples sums them.",
    )
    op.create_index("triple_counts_segment", "triple_counts", ["segment_id"], unique=False, schema="eventdb")
    op.create_table(
        "folds",
        sa.Column("evaluation_id", sa.Integer(), nullable=False, comment="Its row of evaluations."),
        sa.Column("fold", sa.Integer(), autoincrement=False, nullable=False, comment="From 1."),
        sa.Column(
            "document_ids",
            sa.ARRAY(sa.Integer()),
            nullable=False,
            comment="The held-out documents, or each held-out token's document.",
        ),
        sa.Column(
            "start_chars",
            sa.ARRAY(sa.Integer()),
            nullable=False,
            comment="Each held-out token's offset; empty when folds are by document.",
        ),
        sa.Column(
            "figures",
            postgresql.JSONB(none_as_null=True, astext_type=sa.Text()),
            nullable=False,
            comment="Its scores, and what was chosen on its training part.",
        ),
        sa.ForeignKeyConstraint(
            ["evaluation_id"], ["eventdb.evaluations.id"], name=op.f("folds_evaluation_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("evaluation_id", "fold", name=op.f("folds_pkey")),
        schema="eventdb",
        comment="One fold of a cross-validation.",
    )
    op.create_table(
        "mentions",
        sa.Column(
            "id", sa.BigInteger(), sa.Identity(always=False), nullable=False, comment="What explain --mention takes."
        ),
        sa.Column("tagging_id", sa.Integer(), nullable=False, comment="Its row of taggings."),
        sa.Column("start_char", sa.Integer(), nullable=False, comment="Offset of its first character."),
        sa.Column("end_char", sa.Integer(), nullable=False, comment="Offset just past its last character."),
        sa.Column("score", sa.Double(), nullable=False, comment="The probability that it is an event."),
        sa.Column(
            "context_score",
            sa.Double(),
            nullable=False,
            comment="The log odds from its token vector or, for a lexicon, from its contexts.",
        ),
        sa.Column(
            "context_class_score",
            sa.Double(),
            nullable=False,
            comment="What its token vector adds to the log odds of its class.",
        ),
        sa.Column("focus_char", sa.Integer(), nullable=False, comment="Offset of the token whose evidence decided it."),
        sa.Column("class", sa.Text(collation="C"), nullable=False, comment="Its class."),
        sa.Column("lemma", sa.Text(collation="C"), nullable=False, comment="Its head word's lemma, in lower case."),
        sa.Column("pos", sa.Text(collation="C"), nullable=False, comment="Its head word's universal part of speech."),
        sa.Column("subject", sa.Text(collation="C"), nullable=True, comment="The head word of its logical subject."),
        sa.Column("object", sa.Text(collation="C"), nullable=True, comment="The head word of its logical object."),
        sa.CheckConstraint("0 <= start_char AND start_char < end_char", name=op.f("mentions_span")),
        sa.CheckConstraint("score BETWEEN 0 AND 1", name=op.f("mentions_score")),
        sa.ForeignKeyConstraint(
            ["tagging_id"], ["eventdb.taggings.id"], name=op.f("mentions_tagging_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("mentions_pkey")),
        schema="eventdb",
        comment="An event that a version found. The view events adds its text and sentence.",
    )
    op.create_index("mentions_tagging", "mentions", ["tagging_id"], unique=False, schema="eventdb")
