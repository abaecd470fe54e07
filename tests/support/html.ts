import { htmlToHast } from 'satteri';

export const parseHtml = (html) => htmlToHast(html);

export function elementsOf(node) {
  const below = (node.children ?? []).flatMap(elementsOf);
  return node.type === 'element' ? [node, ...below] : below;
}

export function textOf(node) {
  return node.type === 'text' ? node.value : (node.children ?? []).map(textOf).join('');
}

export function withClass(node, name) {
  return elementsOf(node).filter(({ properties }) => properties.className?.includes(name));
}

export function withTag(node, name) {
  return elementsOf(node).filter(({ tagName }) => tagName === name);
}

/** A page's messages, by their record's uuid. */
export function messagesOf(html) {
  const anchored = elementsOf(parseHtml(html)).filter(({ properties }) =>
    properties.id?.startsWith('m-'),
  );
  return new Map(anchored.map((element) => [element.properties.id.slice(2), element]));
}
