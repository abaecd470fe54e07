#!/usr/bin/env node
import { compiledEntry } from './compile.mjs';

await import(await compiledEntry());
