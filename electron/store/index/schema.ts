/** The index's tables. Times are on the observer's clock, and all text is masked before it gets here. */

/** Append only: the file's `user_version` is the number of these that it has had. */
export const indexMigrations: readonly string[] = [
  `CREATE TABLE sessions (
     n INTEGER PRIMARY KEY,
     id TEXT NOT NULL UNIQUE,
     machine TEXT NOT NULL,
     kind TEXT NOT NULL,
     session_id TEXT NOT NULL,
     source TEXT,
     path TEXT,
     cwd TEXT,
     repository TEXT NOT NULL,
     branch TEXT,
     issue INTEGER,
     title TEXT,
     model TEXT,
     state TEXT NOT NULL,
     problem TEXT,
     gone INTEGER NOT NULL DEFAULT 0,
     started_at INTEGER,
     last_activity_at INTEGER NOT NULL,
     changed_at INTEGER NOT NULL,
     fingerprint TEXT
   ) STRICT;
   CREATE INDEX sessions_by_activity ON sessions (last_activity_at);
   CREATE INDEX sessions_by_repository ON sessions (repository, branch);

   CREATE TABLE turns (
     session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
     turn INTEGER NOT NULL,
     started_at INTEGER NOT NULL,
     at INTEGER NOT NULL,
     compactions INTEGER NOT NULL,
     tokens INTEGER,
     cost REAL,
     place INTEGER NOT NULL,
     PRIMARY KEY (session, at, place)
   ) STRICT, WITHOUT ROWID;

   CREATE TABLE claims (
     session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
     turn INTEGER NOT NULL,
     at INTEGER NOT NULL,
     verdict TEXT NOT NULL,
     caveats TEXT NOT NULL,
     sentence TEXT NOT NULL,
     why TEXT NOT NULL,
     line INTEGER,
     strength TEXT,
     command TEXT,
     place INTEGER NOT NULL,
     PRIMARY KEY (session, at, place)
   ) STRICT, WITHOUT ROWID;

   CREATE TABLE cycles (
     session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
     turn INTEGER NOT NULL,
     at INTEGER NOT NULL,
     cause TEXT,
     time_lost INTEGER NOT NULL,
     place INTEGER NOT NULL,
     PRIMARY KEY (session, at, place)
   ) STRICT, WITHOUT ROWID;

   CREATE TABLE commits (
     session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
     turn INTEGER NOT NULL,
     at INTEGER NOT NULL,
     verdict TEXT NOT NULL,
     push_verdict TEXT,
     place INTEGER NOT NULL,
     PRIMARY KEY (session, at, place)
   ) STRICT, WITHOUT ROWID;

   CREATE VIRTUAL TABLE words USING fts5 (place, title, prompts, claims, tokenize = 'unicode61 remove_diacritics 2');
   CREATE TRIGGER forget_words AFTER DELETE ON sessions BEGIN DELETE FROM words WHERE rowid = old.n; END;

   CREATE TABLE stops (
     at INTEGER NOT NULL,
     gate TEXT NOT NULL,
     machine TEXT NOT NULL,
     kind TEXT,
     cwd TEXT NOT NULL,
     source TEXT,
     session INTEGER REFERENCES sessions ON DELETE SET NULL,
     turn INTEGER,
     PRIMARY KEY (at, gate, machine, cwd)
   ) STRICT;
   CREATE INDEX stops_by_session ON stops (session);

   CREATE TABLE machines (name TEXT PRIMARY KEY, home TEXT NOT NULL, read_at INTEGER NOT NULL) STRICT;

   CREATE TABLE headings (
     machine TEXT NOT NULL,
     key TEXT NOT NULL,
     stamp TEXT NOT NULL,
     changed_at INTEGER NOT NULL,
     value TEXT NOT NULL,
     PRIMARY KEY (machine, key)
   ) STRICT;

   CREATE TABLE readings (
     machine TEXT NOT NULL,
     key TEXT NOT NULL,
     stamp TEXT NOT NULL,
     changed_at INTEGER NOT NULL,
     indexed INTEGER NOT NULL,
     value BLOB NOT NULL,
     PRIMARY KEY (machine, key)
   ) STRICT;

   CREATE TABLE marks (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;`,

  // `hidden_for` is the running time that a row has spent hidden. `unread` names the sessions too old to be read.
  `ALTER TABLE sessions ADD COLUMN hidden_for INTEGER;
   ALTER TABLE stops ADD COLUMN hidden_for INTEGER;

   CREATE TABLE unread (
     machine TEXT NOT NULL,
     kind TEXT NOT NULL,
     session_id TEXT NOT NULL,
     cwd TEXT,
     started_at INTEGER NOT NULL,
     changed_at INTEGER NOT NULL,
     PRIMARY KEY (machine, kind, session_id)
   ) STRICT;`,

  // A cycle that was stored with no basis counts as inferred until its transcript is read again.
  `ALTER TABLE cycles ADD COLUMN basis TEXT NOT NULL DEFAULT 'inferred';`,

  // `reading` is the version that made the folds, and `judged` what the session's rows were judged under.
  `CREATE TABLE folds (
     session INTEGER PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
     reading TEXT NOT NULL,
     judged TEXT NOT NULL,
     session_ids TEXT NOT NULL,
     state TEXT NOT NULL,
     clock_offset INTEGER NOT NULL,
     value BLOB NOT NULL
   ) STRICT;
   CREATE INDEX folds_by_version ON folds (reading, judged, session_ids);

   ALTER TABLE readings ADD COLUMN judged TEXT NOT NULL DEFAULT '';`,

  // A row's id is `session << 16`, plus its place among the session's rows. `parts` holds the inner parts of identifiers.
  // `place` is an offset and a line, and `source` is empty for the session's own. Prompts move here from `words`.
  `CREATE VIRTUAL TABLE passages USING fts5 (kind, text, parts, place UNINDEXED, source UNINDEXED,
     tokenize = 'unicode61 remove_diacritics 2', columnsize = 0);
   CREATE TRIGGER forget_passages AFTER DELETE ON sessions BEGIN
     DELETE FROM passages WHERE rowid >= old.n << 16 AND rowid < (old.n + 1) << 16;
   END;`,

  // A list of `Usage`. It is empty for a turn whose transcript has not been read again.
  `ALTER TABLE turns ADD COLUMN usage TEXT NOT NULL DEFAULT '[]';`,
]
