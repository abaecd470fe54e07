// Processes that keep the program loaded between commands. Each runs one command at a time.
import { fork } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const MOST_IDLE = 2;
const idle = [];

function answerOf(child) {
  return new Promise((resolve, reject) => {
    const onExit = (code) => reject(new Error(`The command's process ended, with code ${code}.`));
    child.once('exit', onExit).once('message', (message) => {
      child.off('exit', onExit);
      resolve(message);
    });
  });
}

async function startResident(scratch) {
  const child = fork(fileURLToPath(new URL('resident.mjs', import.meta.url)), {
    env: { PATH: process.env.PATH, HOME: scratch(), CLAUDE_CONFIG_DIR: scratch() },
    execArgv: [],
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });
  await answerOf(child);
  return child;
}

/** `scratch` makes an empty folder. A resident ends with the process that started it. */
export async function runInResident(args, cwd, scratch) {
  const waiting = idle.pop();
  const child = waiting?.connected ? waiting : await startResident(scratch);
  child.send({ args, cwd });
  const { result, isSpent } = await answerOf(child);
  if (isSpent || idle.length >= MOST_IDLE) child.disconnect();
  else idle.push(child);
  return result;
}
