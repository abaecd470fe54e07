// Usage: tsx scripts/bench-redaction-forms.ts FORMS.json [ROUNDS] [SEED]
import { readFileSync } from 'node:fs';
import { count, type Counts } from '../src/util/collections.ts';
import { fateOf, formsSchema } from './bench/forms.ts';

const [file, rounds = '1', seed = 'forms'] = process.argv.slice(2);
if (!file || !/^[1-9]\d*$/.test(rounds)) {
  console.error('Usage: tsx scripts/bench-redaction-forms.ts FORMS.json [ROUNDS] [SEED]');
  process.exit(2);
}

const forms = formsSchema.parse(JSON.parse(readFileSync(file, 'utf8')));
const fates: Counts = new Map();
const missed: Counts = new Map();
for (let round = 0; round < Number(rounds); round += 1) {
  for (const form of forms) {
    const fate = await fateOf(form, `${seed}/${round}`);
    count(fates, fate);
    if (fate === 'missed') count(missed, form.form);
  }
}

for (const [form, times] of missed) console.log(`Missed ${times} of ${rounds}: ${form}`);
const totals = ['redacted', 'listed', 'missed'].map((fate) => `${fates.get(fate) ?? 0} ${fate}`);
console.log(`${forms.length} forms, ${rounds} times over (seed ${seed}): ${totals.join(', ')}.`);
