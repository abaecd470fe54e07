declare namespace App {
  type PageLocals = import('./locals.ts').PageLocals;
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type -- Astro's own way to type locals.
  interface Locals extends PageLocals {}
}
