import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { lazily } from '../../kit/lazily.js';
import { isEarly } from '../dependencies.js';
import { SDK } from '../targets.js';
import type { Copy } from './copies.js';
import { ENTRIES, extraLinkFor, namesOf } from './entries.js';
import { mayTake, type Reference } from './references.js';

export const isOnEarlySdk = ({ project, path }: SourceFile): boolean => isEarly(project.dependencyOf(path, SDK));

/** Whether the entry that a reference names has a name. */
export function offers({ file, specifier }: Reference, name: string): boolean {
  const entry = ENTRIES.get(specifier) ?? '';
  return namesOf(file.project, entry).includes(name) || extraLinkFor(file.project, entry, name, false) !== undefined;
}

function namesTaken(reference: Reference): readonly string[] {
  const { file, specifier, names } = reference;
  if (typeof names !== 'string') return names.filter((name) => offers(reference, name));
  const own = namesOf(file.project, ENTRIES.get(specifier) ?? '');
  const early = isOnEarlySdk(file)
    ? ['server', 'client', 'express'].flatMap((entry) => namesOf(file.project, entry))
    : [];
  const isNamed = (name: string): boolean => offers(reference, name) && mayTake(file)(name);
  return [...(names === 'all' ? own : own.filter(isNamed)), ...early.filter(isNamed)];
}

/** By entry, the names that a copy's users take from it. */
export const namesWantedOf = lazily((copy: Copy): Map<string, Set<string>> => {
  const wanted = new Map<string, Set<string>>();
  for (const reference of copy.imports) {
    const entry = ENTRIES.get(reference.specifier) ?? '';
    const names = wanted.get(entry) ?? new Set();
    for (const name of namesTaken(reference)) names.add(name);
    wanted.set(entry, names);
  }
  return wanted;
});

export const takes = (copy: Copy, ...names: string[]): boolean =>
  [...namesWantedOf(copy).values()].some((wanted) => names.some((name) => wanted.has(name)));
