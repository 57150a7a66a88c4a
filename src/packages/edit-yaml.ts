import { isMap, isScalar, parseDocument, type Scalar, stringify } from 'yaml';
import { insertionIndex, splice } from './edit-json.js';

/** Sets or removes one string in a map that a YAML text already has. Comments and all other lines stay. */
export function editYaml(text: string, keys: readonly string[], value: string | undefined): string {
  const document = parseDocument(text);
  const name = keys.at(-1) ?? '';
  const map = document.getIn(keys.slice(0, -1), true);
  if (!isMap(map)) return text;
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  const pairs = map.items.flatMap(({ key, value }) => (isScalar(key) && isScalar(value) ? [{ key, value }] : []));
  const [first, last] = [pairs[0], pairs.at(-1)];

  if (map.flow || pairs.length < map.items.length || !first || !last) {
    if (value === undefined) map.delete(name);
    else map.set(name, value);
    return document.toString().replaceAll('\n', eol);
  }

  const start = (node: Scalar): number => node.range?.[0] ?? 0;
  const end = (node: Scalar): number => node.range?.[1] ?? 0;
  const lineStart = (node: Scalar): number => text.lastIndexOf('\n', start(node)) + 1;
  const lineEnd = (node: Scalar): number => end(node) + text.slice(end(node)).search(/\r?\n|$/);
  const quote = /^\s*(?:- )?(['"])/m.exec(text)?.[1] ?? "'";
  const spell = (source: string, like?: Scalar): string => {
    const mark = like && like.type !== 'PLAIN' ? text[start(like)] : undefined;
    return mark ? mark + source + mark : stringify(source, { singleQuote: quote === "'" }).trimEnd();
  };

  const found = pairs.find(({ key }) => key.value === name);
  if (value === undefined) {
    if (!found) return text;
    const parent = document.getIn(keys.slice(0, -2), true);
    const owner = isMap(parent) ? parent.items.find((pair) => pair.value === map)?.key : undefined;
    const from = lineStart(pairs.length === 1 && isScalar(owner) ? owner : found.key);
    const to = text.indexOf('\n', end(found.value));
    return splice(text, from, to === -1 ? text.length : to + 1);
  }
  if (found) return splice(text, start(found.value), end(found.value), spell(value, found.value));

  const line = `${text.slice(lineStart(first.key), start(first.key))}${spell(name)}: ${spell(value, last.value)}`;
  const names = pairs.map(({ key }) => String(key.value));
  // After the entry before it, so that a comment stays with the entry below it.
  const previous = pairs[insertionIndex(names, name) - 1];
  return previous
    ? splice(text, lineEnd(previous.value), lineEnd(previous.value), eol + line)
    : splice(text, lineStart(first.key), lineStart(first.key), line + eol);
}
