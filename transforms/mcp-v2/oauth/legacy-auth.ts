import { importsFrom, ownerOf } from '../../kit/js/project/packages.js';
import { namesTakenBy } from '../../kit/js/rewrite/imports/picks.js';
import { moduleUsesOf } from '../../kit/js/rewrite/imports/statements.js';
import { is, type Node, userOf } from '../../kit/js/syntax/nodes.js';
import { perProject, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { isTestFile } from '../../kit/migration.js';
import { isCaughtFromSdk } from '../errors/caught.js';
import table from '../tables/routes.json' with { type: 'json' };
import { type ErrorUse, errorUsesIn, OAUTH_CLASSES, OAUTH_ERROR } from './error-uses.js';

/*
 * The legacy router and middleware know only the legacy error classes, and v2's middleware and client only v2's. An
 * error of the wrong family turns a 401 into a 500, so all the server code that can meet takes the same one.
 */

const LEGACY = 'server-legacy/auth';
const AUTH = /^@modelcontextprotocol\/sdk\/(dist\/\w+\/)?server\/auth\/(?!types)/;
const AUTH_SERVING = /^@modelcontextprotocol\/sdk\/(dist\/\w+\/)?server\/auth\/(?!types|errors)/;
const SERVER = /^@modelcontextprotocol\/sdk\/(dist\/\w+\/)?server(?!\/auth\/(types|errors))/;
const CLIENT = /^@modelcontextprotocol\/sdk\/(dist\/\w+\/)?client/;

const LEGACY_ONLY = new Set(
  Object.values(table)
    .flatMap((names) => Object.entries<string | null>(names))
    .flatMap(([name, route]) => (route?.endsWith(LEGACY) && !OAUTH_CLASSES.has(name) ? name : [])),
);

/** The route, in the table's notation, of a name under `server/auth` in one file. Null where it has none. */
export function authRoute(file: SourceFile, name: string, route: string): string | null {
  if (!route.endsWith('express') && !route.endsWith(LEGACY)) return route;
  if (usesLegacyAuth(file)) return route.replace('express', LEGACY);
  if (OAUTH_CLASSES.has(name)) return `either ${OAUTH_ERROR}`;
  return route.endsWith(LEGACY) ? null : route;
}

export const usesLegacyAuth = (file: SourceFile): boolean => legacyFiles(file.project).has(file.path);

/** The import of something that only the legacy package has. */
export function legacyImportIn(file: SourceFile): Node | undefined {
  const takesLegacy = (names: readonly { name: string }[] | undefined, specifier: string): boolean =>
    names?.some(({ name }) => LEGACY_ONLY.has(name)) ?? !/bearerAuth|errors/.test(specifier);
  return moduleUsesOf(file).find((use) => AUTH.test(use.specifier) && takesLegacy(namesTakenBy(use), use.specifier))
    ?.source;
}

export const stuckUseIn = (file: SourceFile): ErrorUse | undefined =>
  errorUsesIn(file).find(({ role }) => role === 'stuck');

export function testsClientError({ node }: ErrorUse): boolean {
  const test = userOf(node);
  return is(test, 'BinaryExpression') && isCaughtFromSdk(test.left);
}

/** Whether the OAuth errors that a file deals with are those of the SDK's client. */
function isClientCode(file: SourceFile): boolean {
  const { project, path } = file;
  if (importsFrom(project, path, AUTH_SERVING)) return false;
  const siblings = project.files.filter((other) => ownerOf(project, other.path) === ownerOf(project, path));
  const around = [...siblings.map((other) => other.path), ...project.graph.withImporters([path])];
  if (!around.some((other) => !isTestFile(other) && importsFrom(project, other, SERVER))) return true;
  const uses = errorUsesIn(file);
  const raises = uses.some(({ node }) => is(userOf(node), 'NewExpression', 'ClassDeclaration', 'ClassExpression'));
  return !raises && (uses.some(testsClientError) || (importsFrom(project, path, CLIENT) && uses.length > 0));
}

const legacyFiles = perProject((project): Set<string> => {
  const { graph } = project;
  if (!project.files.some(({ path }) => importsFrom(project, path, AUTH))) return new Set();
  const involved = project.files.filter(
    (file) => importsFrom(project, file.path, AUTH) || errorUsesIn(file).length > 0,
  );

  const serving = involved.filter((file) => !isTestFile(file.path) && !isClientCode(file));
  const legacy = new Set(serving.filter((file) => legacyImportIn(file) ?? stuckUseIn(file)).map(({ path }) => path));
  for (const path of legacy) {
    const linked = graph.linkedTo([path]);
    for (const other of serving)
      if (linked.has(other.path) || ownerOf(project, other.path) === ownerOf(project, path)) legacy.add(other.path);
  }

  // A test follows the code that it tests. A stand-in authorization server in a test leaves that code on v2.
  const tests = involved.filter(({ path }) => isTestFile(path));
  const standIns = tests.filter(legacyImportIn).map(({ path }) => path);
  const followers = tests.filter((test) => {
    const reached = graph.withImports([test.path]);
    if ([...legacy].some((path) => reached.has(path)) || standIns.includes(test.path)) return true;
    return standIns.some((path) => graph.linkedTo([path]).has(test.path)) && !errorUsesIn(test).some(testsClientError);
  });
  return new Set([...legacy, ...followers.map(({ path }) => path)]);
});
