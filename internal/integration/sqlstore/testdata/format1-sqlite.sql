CREATE TABLE "golden_meta" (format integer NOT NULL, key_columns text NOT NULL, horizon text NOT NULL, width integer NOT NULL, loads integer NOT NULL, PRIMARY KEY (format)) WITHOUT ROWID;
CREATE TABLE "golden_snapshots" (valid_from text NOT NULL, note text NOT NULL, PRIMARY KEY (valid_from)) WITHOUT ROWID;
CREATE TABLE "golden_facts" ("name" text NOT NULL, valid_from text NOT NULL, zipper_kind integer NOT NULL, zipper_seq integer NOT NULL, zipper_deleted boolean NOT NULL, "title" text, "grade" integer, PRIMARY KEY ("name", valid_from, zipper_kind, zipper_seq)) WITHOUT ROWID;
CREATE TABLE "golden" ("name" text NOT NULL, "title" text, "grade" integer, valid_from text NOT NULL, valid_to text NOT NULL, version integer NOT NULL, PRIMARY KEY ("name", valid_to)) WITHOUT ROWID;
