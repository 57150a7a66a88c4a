import { resolved } from '../../kit/js/analysis/bindings.js';
import { type Home, importsOf } from '../../kit/js/rewrite/imports/editor.js';
import { entriesIn } from '../../kit/js/rewrite/imports/statements.js';
import { is, keyOf, type Node, parentOf } from '../../kit/js/syntax/nodes.js';
import { referencesTo } from '../../kit/js/syntax/scope.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { functionOf } from '../../kit/js/syntax/statements.js';
import { V1_SPECIFIER } from '../../mcp/targets.js';
import { homeOf, moduleOf } from '../imports/homes.js';
import { v1NamesIn } from '../imports/v1-names.js';
import { OAUTH_CLASSES } from '../oauth/error-uses.js';
import { METHOD_OF_SCHEMA } from '../tables/methods.js';
import type { Factory, Mock } from './mocks.js';
import { filesServedBy } from './tested-files.js';

/** One export that a mock replaces, at its v2 home. */
export interface Replacement {
  readonly mock: Mock;
  readonly home: Home;
  /** Absent for an automatic mock. */
  readonly property?: Node;
}

export interface MockPlan {
  readonly replacements: readonly Replacement[];
  /** The declarations of stand-ins that are no longer wanted. */
  readonly unused: readonly Node[];
}

interface LoadedValue {
  readonly module: string;
  readonly name: string;
  readonly home: Home;
}

/** The values that a test, and the code that it runs, take from v1. */
export function v1ValuesLoadedBy(test: SourceFile): LoadedValue[] {
  const reached = filesServedBy(test);
  return test.project.files
    .filter(({ path }) => reached.has(path))
    .flatMap((file) => {
      const rendered = file.edits.render();
      const idle = entriesIn(file, V1_SPECIFIER)
        .filter(
          (entry) =>
            entry.typeOnly || (entry.imported.endsWith('Schema') && !importsOf(file).isStillUsed(entry, rendered)),
        )
        .map(({ node }) => node);
      return v1NamesIn(file).flatMap(({ module, name, node, home, use }) => {
        const isLoaded = !is(use.node, 'TSImportType') && !idle.includes(node) && !METHOD_OF_SCHEMA.has(name);
        return isLoaded && home && !home.typeOnly ? [{ module, name, home }] : [];
      });
    });
}

/** Undefined where a mock cannot be carried over. */
export function planMock(mock: Mock, taken: readonly LoadedValue[]): MockPlan | undefined {
  const { factory, specifier, call } = mock;
  const own = taken.filter(({ module }) => module === moduleOf(specifier));
  if (factory === 'unreadable' || !canReachRealModule(mock)) return undefined;
  if (factory === 'automatic') {
    const homes = new Map(own.map(({ home }) => [`${home.specifier} ${home.name}`, home]));
    return { replacements: [...homes.values()].map((home) => ({ mock, home })), unused: [] };
  }

  const replacements: Replacement[] = [];
  const unused: Node[] = [];
  for (const property of factory.properties) {
    const name = keyOf(property) ?? '';
    // `client` and `server` share names, and the mock has to be of the package that the tested code gets.
    const homes = own.filter((found) => found.name === name).map(({ home }) => home);
    const home = homes[0] ?? homeOf(fileOf(call), specifier, name);
    if (homes.some((other) => other.specifier !== home?.specifier)) return undefined;
    const reshaped = name === 'StreamableHTTPError' || (OAUTH_CLASSES.has(name) && !home?.specifier.includes('legacy'));
    const unwanted = homes.length === 0 && name.endsWith('Schema');
    if (home && !home.typeOnly && !reshaped && !unwanted) {
      replacements.push({ mock, home, property });
      continue;
    }
    // Nothing imports the schema any more, or a stand-in for the error class would have v1's fields.
    const declaration = declarationBehind(property, factory);
    if (declaration === 'shared' && reshaped) return undefined;
    if (typeof declaration === 'object') unused.push(declaration);
  }
  const spreadsOut = new Set(replacements.map(({ home }) => home.specifier)).size > 1;
  return spreadsOut && factory.statements.length > unused.length ? undefined : { replacements, unused };
}

/** Bun and `node:test` give a mock no way to the real module, so that has to be awaited before. */
function canReachRealModule({ runner, call, factory }: Mock): boolean {
  if (runner === 'vitest' || runner === 'jest') return true;
  const awaits = functionOf(call)?.async ?? fileOf(call).program.sourceType === 'module';
  return awaits && factory !== 'automatic' && (runner === 'node' || is(parentOf(call), 'ExpressionStatement'));
}

/** The statement of a factory that declares a property's value, or `shared` if other code uses that value too. */
function declarationBehind(property: Node, { statements }: Factory): Node | 'shared' | undefined {
  if (!is(property, 'ObjectProperty') || !is(property.value, 'Identifier')) return undefined;
  const { name } = property.value;
  for (const statement of statements) {
    const [only, second] = is(statement, 'VariableDeclaration') ? statement.declarations : [statement];
    const id = only && !second && 'id' in only ? only.id : undefined;
    if (is(id, 'Identifier') && id.name === name) return referencesTo(id).length === 1 ? statement : 'shared';
  }
  return resolved(property.value) === property.value ? undefined : 'shared';
}
