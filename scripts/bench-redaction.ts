// Usage: tsx scripts/bench-redaction.ts [ROUNDS] [SEED]
import { randomUUID } from 'node:crypto';
import { findSurvivors, PLACES } from './bench/places.ts';
import { plantedSecrets } from './bench/secrets.ts';

const [rounds = '10', seed = randomUUID()] = process.argv.slice(2);
if (!/^[1-9]\d*$/.test(rounds)) {
  console.error('Usage: tsx scripts/bench-redaction.ts [ROUNDS] [SEED]');
  process.exit(2);
}

const survivors: string[] = [];
for (let round = 0; round < Number(rounds); round += 1) {
  survivors.push(...(await findSurvivors(`${seed}/${round}`)));
}

const kinds = plantedSecrets(seed).length;
const places = Object.keys(PLACES).length;
for (const survivor of survivors) console.log(`Survived: ${survivor}`);
console.log(
  `${kinds} kinds in ${places} places, ${rounds} times over (seed ${seed}): ` +
    `${survivors.length} of ${kinds * places * Number(rounds)} survived.`,
);
process.exitCode = survivors.length > 0 ? 1 : 0;
