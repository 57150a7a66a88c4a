import gte from 'semver/functions/gte.js';
import { isCall, type Node, unwrap } from '../../kit/js/syntax/nodes.js';
import { freeNameIn } from '../../kit/js/syntax/scope.js';
import { fileOf, membersNamed } from '../../kit/js/syntax/source-file.js';
import { v1 } from '../sdk.js';
import type { Mock } from './mocks.js';

/** How a mock of a v2 package is written in one test runner. */
export interface RealModule {
  /** The first item of the mock's object, which keeps real whatever is not mocked. */
  readonly spread: string;
  /** A statement that has to come before the mock. */
  readonly declaration?: string;
  /** An automatic stand-in for one export. */
  automatic(name: string): string;
}

/** `parameter` is the name of a Vitest factory's way to the real module. */
export function realModuleFor(mock: Mock, specifier: string, parameter: string): RealModule {
  const { runner, api, call } = mock;
  const file = fileOf(call);
  const source = file.quote(specifier);
  const typed = (type: string): string => (file.typed ? `<${type}>` : '');
  const whole = typed(`typeof import(${source})`);
  const automatic = (name: string): string => {
    if (runner === 'jest') return `${api}.createMockFromModule${whole}(${source}).${name}`;
    return mocksObjects(mock) ? `${api}.mockObject(await ${parameter}${whole}()).${name}` : `${api}.fn()`;
  };
  if (runner === 'vitest') return { spread: `...(await ${parameter}${typed('object')}())`, automatic };
  if (runner === 'jest') return { spread: `...${api}.requireActual${typed('object')}(${source})`, automatic };
  if (runner === 'node') return { spread: `...(await import(${source}))`, automatic };
  // Bun changes a loaded module in place, so its exports are copied first.
  const wanted = `real${specifier.replace(/^.*\/(\w)(\w*).*$/, (_, first: string, rest: string) => first.toUpperCase() + rest)}`;
  const name = freeNameIn(file.program, wanted);
  const copy = `{${file.style.pad}...(await import(${source}))${file.style.pad}}`;
  return { spread: `...${name}`, declaration: `const ${name} = ${copy}`, automatic };
}

function mocksObjects({ call }: Mock): boolean {
  const { project, path } = fileOf(call);
  return gte(project.dependencyOf(path, 'vitest')?.version ?? '0.0.0', '3.2.0');
}

/**
 * Whether one export can be mocked automatically beside real ones. Vitest before 3.2 has no way, but an empty function
 * does as well for an export that is no class, or that the test gives an implementation of its own.
 */
export function canMockOne(mock: Mock, name: string): boolean {
  if (mock.runner === 'jest' || mocksObjects(mock) || /^[a-z]/.test(name)) return true;
  const file = fileOf(mock.call);
  const isExport = (node: Node): boolean => v1.mayBe(isCall(node) ? node.arguments[0] : node, name);
  const reads = (...keys: string[]): boolean =>
    membersNamed(file, ...keys).some(({ object }) => isExport(unwrap(object)));
  return reads('mockImplementation', 'mockReturnValue') && !reads('prototype');
}
