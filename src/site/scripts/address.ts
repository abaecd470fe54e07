import { withBase } from '../../model/routes.ts';

/** A route as the address that a link needs. */
export function linkTo(route: string): string {
  return withBase(document.documentElement.dataset.base ?? '/', route);
}
