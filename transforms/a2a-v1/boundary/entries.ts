import type { Project } from '../../kit/js/project/project.js';
import { SDK } from '../targets.js';
import { declaresType, exportsOf, type Link, templateOf } from './templates.js';

/** The template that stands in for each entry point of 0.3. */
export const ENTRIES: ReadonlyMap<string, string> = new Map([
  [SDK, 'index'],
  [`${SDK}/server`, 'server'],
  [`${SDK}/client`, 'client'],
  [`${SDK}/server/express`, 'express'],
  [`${SDK}/server/grpc`, 'grpc-server'],
  [`${SDK}/client/grpc`, 'grpc-client'],
]);

/** 0.2 exported the server and the client from the root, and `A2AExpressApp` from `/server`. */
const EARLY_HOMES: Readonly<Record<string, readonly string[]>> = {
  index: ['server', 'client', 'express'],
  server: ['express'],
};

export const namesOf = (project: Project, entry: string): string[] => exportsOf(templateOf(project, entry, true));

/** Whether a name of an entry is only a type. */
export function isType(project: Project, entry: string, name: string): boolean {
  const { declarations, reexports } = templateOf(project, entry, true);
  return declarations.get(name)?.every(declaresType) ?? reexports.some((link) => link.alias === name && link.typeOnly);
}

/** Where an entry gets a name that its template lacks: a numbered twin such as `Task1`, or a name of 0.2. */
export function extraLinkFor(project: Project, entry: string, name: string, isEarly: boolean): Link | undefined {
  const { reexports } = templateOf(project, entry, true);
  // The root's `A2AError` was the server's class before it was a type.
  const isServers = isEarly && entry === 'index' && name === 'A2AError';
  if (!isServers && namesOf(project, entry).includes(name)) return undefined;
  const twin = reexports.find(({ alias }) => alias === name.replace(/\d$/, ''));
  if (twin && !isServers) return { ...twin, alias: name };
  const home = EARLY_HOMES[entry]?.find((other) => namesOf(project, other).includes(name));
  return home
    ? { from: `./${home}.js`, imported: name, alias: name, typeOnly: isType(project, home, name) }
    : undefined;
}
