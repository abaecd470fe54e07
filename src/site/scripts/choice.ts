import { tagKey } from '../../model/tags.ts';

/** Sets a filter from an address. A value that is not on offer is shown too, so that it can be undone. */
export function choose(select: HTMLSelectElement, value: string): void {
  const keyOf = select.name === 'tag' ? tagKey : String;
  const offered = [...select.options].find((option) => keyOf(option.value) === keyOf(value));
  if (!offered) select.add(new Option(value, value));
  if (value) select.closest('label')?.removeAttribute('hidden');
  select.value = offered?.value ?? value;
}
