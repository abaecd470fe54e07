import { compiledEntry } from './compile.mjs';

process.argv.splice(2, 0, 'ingest');
await import(await compiledEntry());
