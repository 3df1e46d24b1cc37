-- The tables that the steps of linking hand each other, in the order in which they are filled. Any other
-- table is a step's own, and is dropped when the step ends. Works and titles are numbered by their content,
-- so the order of the input leaves no trace. An identifier carries its prefix, "arXiv:" or "doi:".

CREATE TYPE source AS ENUM (
    'reference',    -- an observation
    'paper',        -- a paper's own title and date
    'meant',        -- the clean identifier behind one with debris
    'named',        -- an identifier in a decision, or the DOI beside an entry's arXiv id
    'entry',        -- a catalogue's entry with an identifier
    'bare entry',   -- one without
    'notice'        -- a row of a list of notices
);

-- More than spaces. Unlike trim, this stops at the first letter.
CREATE MACRO has_ink(text) AS regexp_matches(text, '\P{Zs}');

-- Read (tables.py)

CREATE TABLE documents (iri VARCHAR, paper VARCHAR, as_of DOUBLE, lists_every_reference BOOLEAN);

-- Each distinct text. `key` is the number of the least damaged title with the same `letters`.
CREATE TABLE titles (
    title INTEGER, key INTEGER, text VARCHAR, letters VARCHAR, words VARCHAR, size INTEGER, strength TINYINT,
    edition INTEGER, details VARCHAR, sort_keys VARCHAR, label VARCHAR, mark VARCHAR, marked_label VARCHAR
);

-- Each IRI, with the first source that names it. Of the works in a group, the lowest represents it.
CREATE TABLE works (
    work INTEGER, iri VARCHAR, identifier VARCHAR, is_clean BOOLEAN, source source, mentions INTEGER
);

-- All that is said of the works. rows.Mention explains the columns. One that `is_alone` is its work's only
-- one.
CREATE TABLE mentions (
    source source, work INTEGER, identifier VARCHAR, is_clean BOOLEAN, is_alone BOOLEAN,
    title INTEGER, key INTEGER, year INTEGER, arxiv VARCHAR, doi VARCHAR,
    is_trusted BOOLEAN, meant VARCHAR, is_debris BOOLEAN, work_id VARCHAR, venue VARCHAR,
    venue_letters VARCHAR, citing INTEGER, position HUGEINT, is_inbound BOOLEAN, as_of DOUBLE,
    version VARCHAR, observation VARCHAR, state VARCHAR, unchecked VARCHAR, events VARCHAR,
    problems VARCHAR, cited_year INTEGER, is_body_text BOOLEAN, entry INTEGER
);

-- Count (applying.py, counting.py)

-- DOIs that stand for several works, as a volume's does for its chapters.
CREATE TABLE shared_dois (doi VARCHAR);

-- What is wrong with references, as only the corpus shows.
CREATE TABLE problems (observation VARCHAR, problem VARCHAR);

-- The works that share a `tie` of one `kind`, which is one of components.Tie.
CREATE TABLE ties (kind TINYINT, tie BIGINT, work INTEGER);

-- Lone references that are spelled alike. The first of them stands for all until the links are written.
CREATE TABLE copies (work INTEGER, original INTEGER, title INTEGER);

-- Each way in which a work is cited, with the number of papers. groups.Spelling explains the columns.
CREATE TABLE spellings (
    work INTEGER, identifier VARCHAR, source source, entry INTEGER, papers INTEGER, with_venue INTEGER,
    has_copies BOOLEAN, arxiv VARCHAR, doi VARCHAR, year INTEGER, key INTEGER, title INTEGER,
    strength TINYINT, size INTEGER, edition INTEGER, details VARCHAR
);

-- Compare (comparing.py)

CREATE TABLE near_keys (key INTEGER, other INTEGER, similarity INTEGER);

-- Cluster (clustering.py)

-- Each work that another represents: the work that it matched directly, and the weakest step from there on.
CREATE TABLE links (
    work INTEGER, representative INTEGER, other INTEGER, basis INTEGER, title INTEGER, other_title INTEGER,
    similarity INTEGER
);

-- Every work with its representative, the `target`. `doubt` is 0 for the target, and else the basis plus one.
CREATE TABLE members (work INTEGER, target INTEGER, doubt INTEGER);

-- The groups that the entries of catalogues and the titles in lists were resolved to.
CREATE TABLE matches (target INTEGER, entry INTEGER, doubt INTEGER);

-- Describe (the package `facts`)

-- The observation that stands for each reference. One a citing paper `is_chosen` to stand for the citation,
-- and one a position `decides` the reference's standing.
CREATE TABLE refs (
    target INTEGER, citing INTEGER, position HUGEINT, observation VARCHAR, doubt INTEGER, is_chosen BOOLEAN,
    decides BOOLEAN, unchecked VARCHAR, is_doubted BOOLEAN, has_identifier BOOLEAN, has_doi BOOLEAN
);

CREATE TABLE labels (work INTEGER, label VARCHAR);

-- Those of each group, with the doubt of the link to the member that has it.
CREATE TABLE identifiers (target INTEGER, identifier VARCHAR, doubt INTEGER, is_in_data BOOLEAN);

-- Each notice about a group, as JSON, and the observation that it flags in each citing paper.
CREATE TABLE notices (target INTEGER, iri VARCHAR, notice VARCHAR, doubt INTEGER, is_possible BOOLEAN);
CREATE TABLE flags (iri VARCHAR, citing INTEGER, observation VARCHAR);

-- The groups that a list was searched for. Without a `reason` why that was no check, the group is checked.
-- `doubt` is that of the link to the DOI that was cleared, where only references give that DOI.
CREATE TABLE lookups (target INTEGER, list VARCHAR, reason VARCHAR, doubt INTEGER);

CREATE TABLE standings (target INTEGER, standing VARCHAR, has_possible_notice BOOLEAN);

-- The facts that have one value, for each work that has facts.
CREATE TABLE descriptions (
    work INTEGER, target INTEGER, iri VARCHAR, label VARCHAR, year INTEGER, venue VARCHAR, standing VARCHAR,
    is_body_text BOOLEAN
);
