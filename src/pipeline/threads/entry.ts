export { runJob as default } from './jobs.ts';
