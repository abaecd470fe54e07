// Reads an SQLite database that another program has open, without locking, changing or copying it.
import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  fstatSync,
  openSync,
  readFileSync,
  readSync,
  realpathSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { devNull } from 'node:os';
import { dirname } from 'node:path';
import { compileFunction } from 'node:vm';
import type * as Sqlite from 'node-sqlite3-wasm';
import { StemmaError } from '../../util/errors.ts';
import { fingerprintOf } from '../../util/files.ts';
import { asObjects, type JsonObject } from '../../util/json.ts';
import { chunksOf } from '../documents.ts';

export type Query = (sql: string, ...values: string[]) => JsonObject[];

const ATTEMPTS = 5;
const IDLE_MS = 1000;
const WAL_HEADER_BYTES = 32;

const skip = () => undefined;

/**
 * All that SQLite can do to the disk. Even for a read-only database, the library would make a lock
 * folder and a WAL file, and delete the WAL file on closing. What is missing here fails.
 */
const READ_ONLY_FS = {
  constants,
  accessSync,
  closeSync,
  fstatSync,
  readFileSync,
  readSync,
  openSync: (path: string) => openSync(existsSync(path) ? path : devNull, 'r'),
  mkdirSync: skip,
  rmdirSync: skip,
  unlinkSync: skip,
};

/** The library has no option for its file system, so this is an instance of our own. */
function loadSqlite(): typeof Sqlite {
  const require = createRequire(import.meta.url);
  const filename = require.resolve('node-sqlite3-wasm');
  const module = { exports: {} };
  const scope = {
    module,
    exports: module.exports,
    require: (name: string): unknown =>
      /^(?:node:)?fs$/.test(name) ? READ_ONLY_FS : require(name),
    __filename: filename,
    __dirname: dirname(filename),
  };
  const run = compileFunction(readFileSync(filename, 'utf8'), Object.keys(scope), { filename });
  Reflect.apply(run, undefined, Object.values(scope));
  return module.exports as typeof Sqlite;
}

let sqlite: typeof Sqlite | undefined;

/** Opening reads the whole WAL, so a connection is used again while the files stay the same. */
let kept: { state: string; database: Sqlite.Database; timer: NodeJS.Timeout } | undefined;

function disconnect(): void {
  clearTimeout(kept?.timer);
  kept?.database.close();
  kept = undefined;
}

function connect({ Database }: typeof Sqlite, path: string, checkpoint: string): Sqlite.Database {
  const state = `${path}/${checkpoint}/${fingerprintOf(`${path}-wal`)}`;
  if (kept?.state === state) return kept.database;
  disconnect();
  const database = new Database(path, { readOnly: true });
  kept = { state, database, timer: setTimeout(disconnect, IDLE_MS).unref() };
  // In this mode SQLite indexes the WAL in its own memory, and needs no `-shm` file.
  database.exec('PRAGMA locking_mode = EXCLUSIVE; PRAGMA temp_store = MEMORY');
  return database;
}

/**
 * Changes when the writer overwrites pages: it moves the WAL into the database, or starts the WAL
 * again under a new header. Other commits only append, which does not disturb a reader.
 */
function checkpointOf(path: string): string {
  const [header] = existsSync(`${path}-wal`) ? chunksOf(`${path}-wal`, WAL_HEADER_BYTES) : [];
  return `${fingerprintOf(path)}/${header?.toString('hex') ?? ''}`;
}

/** No lock holds the writer back, so `read` is called again if pages were overwritten meanwhile. */
export function readDatabase<T>(given: string, read: (query: Query) => T): T {
  const path = realpathSync(given);
  accessSync(path, constants.R_OK);
  sqlite ??= loadSqlite();
  for (let attempt = 0; attempt < ATTEMPTS; attempt += 1) {
    const checkpoint = checkpointOf(path);
    try {
      const database = connect(sqlite, path, checkpoint);
      const result = read((sql, ...values) => asObjects(database.all(sql, values)));
      if (checkpointOf(path) === checkpoint) return result;
    } catch (error) {
      disconnect();
      if (!(error instanceof sqlite.SQLite3Error)) throw error;
      if (checkpointOf(path) === checkpoint)
        throw new StemmaError(`Cannot read the database ${given}: ${error.message}.`, {
          hint: 'Save its sessions with `opencode export`, and name those files as a source.',
        });
    }
  }
  throw new StemmaError(`The database ${given} kept changing while it was read.`, {
    hint: 'The next run will try again.',
  });
}
