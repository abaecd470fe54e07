import { closeSync, existsSync, mkdirSync, openSync, readSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import sqlite, { type Database, type Statement } from 'node-sqlite3-wasm';
import { addressedSessions, type Archive } from '../../archive/archive.ts';
import { contextOf } from '../../archive/context.ts';
import { openSession } from '../../archive/open.ts';
import { insertEdge, insertSession, SCHEMA, type Insert, type Table } from '../../emit/tables.ts';
import { errorMessage, StemmaError } from '../../util/errors.ts';
import { DRAFT_SUFFIX, remove, rename } from '../../util/files.ts';
import { cleanText } from '../../util/text.ts';
import { linker } from '../address.ts';
import type { Run } from '../run.ts';
import { refuseExportIntoStore } from '../workspace.ts';

/** "Stma". SQLite keeps it at this offset of its header: sqlite.org/fileformat.html. */
const APPLICATION_ID = 0x53746d61;
const APPLICATION_ID_OFFSET = 68;

function isOurs(path: string): boolean {
  const header = Buffer.alloc(APPLICATION_ID_OFFSET + 4);
  const file = openSync(path, 'r');
  try {
    readSync(file, header);
  } finally {
    closeSync(file);
  }
  const isSqlite = header.toString('latin1').startsWith('SQLite format 3\0');
  return isSqlite && header.readUInt32BE(APPLICATION_ID_OFFSET) === APPLICATION_ID;
}

function checkReplaceable(path: string): void {
  if (existsSync(path) && !isOurs(path)) {
    throw new StemmaError(`${path} exists, and is not a database that Stemma wrote.`, {
      hint: 'Give --sqlite another name, or move that file away.',
    });
  }
  // SQLite would replay a leftover journal into the new database.
  const log = [`${path}-wal`, `${path}-journal`].find((name) => existsSync(name));
  if (log !== undefined) {
    throw new StemmaError(`${log} shows that another program is using the database.`, {
      hint: 'Close that program, or give --sqlite another name.',
    });
  }
}

function fill(database: Database, { workspace, reporter }: Run, archive: Archive): void {
  const statements = new Map<Table, Statement>();
  const insert: Insert = (table, row) => {
    const columns = Object.keys(row);
    const statement =
      statements.get(table) ??
      database.prepare(
        `INSERT INTO ${table} (${columns.join()}) VALUES (${columns.map(() => '?').join()})`,
      );
    statements.set(table, statement);
    // The driver would end a text at its first NUL.
    const values = Object.values(row).map((value) =>
      typeof value === 'string' ? cleanText(value) : (value ?? null),
    );
    return Number(statement.run(values).lastInsertRowid);
  };
  const link = linker(workspace);
  const done = reporter.stage('Exporting', archive.sessions.size);
  database.exec(`PRAGMA journal_mode = OFF; PRAGMA application_id = ${APPLICATION_ID};`);
  database.exec(`BEGIN; PRAGMA user_version = 1; ${SCHEMA}`);
  for (const session of archive.sessions.values()) {
    insertSession(openSession(workspace.store, contextOf(archive, session)), link, insert);
    done();
  }
  for (const session of addressedSessions(archive).values()) insertEdge(session, insert);
  for (const statement of statements.values()) statement.finalize();
  database.exec(`INSERT INTO messages_fts (messages_fts) VALUES ('rebuild'); COMMIT;`);
}

/** Writes a temporary database and renames it, so readers never see a partial one. */
export function exportSqlite(run: Run, archive: Archive, path: string): void {
  refuseExportIntoStore(run.workspace, path);
  checkReplaceable(path);
  const drafts = join(dirname(path), `.${basename(path)}.${process.pid}${DRAFT_SUFFIX}`);
  const draft = join(drafts, 'database');
  remove(drafts);
  mkdirSync(drafts, { recursive: true });
  try {
    const database = new sqlite.Database(draft);
    try {
      fill(database, run, archive);
    } finally {
      database.close();
    }
    rename(draft, path);
  } catch (error) {
    if (!(error instanceof sqlite.SQLite3Error)) throw error;
    throw new StemmaError(`Cannot write ${path}: ${errorMessage(error)}.`, {
      hint: 'Check that the disk has room. Any earlier export is intact.',
      cause: error,
    });
  } finally {
    remove(drafts);
  }
}
