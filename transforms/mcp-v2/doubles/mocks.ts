import { contains } from '../../kit/edits.js';
import { resolved } from '../../kit/js/analysis/bindings.js';
import { requiredBy } from '../../kit/js/analysis/flow/calls.js';
import { runnerPathOf } from '../../kit/js/analysis/test-runner.js';
import type { ModuleUse } from '../../kit/js/rewrite/imports/statements.js';
import { unwrapAwait } from '../../kit/js/syntax/chains.js';
import {
  type Call,
  calleeName,
  hasSpread,
  is,
  isCall,
  isFunction,
  keyOf,
  keysOf,
  type Node,
  nameOf,
  parentOf,
  receiverOf,
  returnsOf,
  spreadsOf,
  stringOf,
  unwrap,
  valueAt,
} from '../../kit/js/syntax/nodes.js';
import { perFile, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { V1_SPECIFIER } from '../../mcp/targets.js';

const RUNNERS: readonly (readonly [RegExp, Mock['runner']])[] = [
  [/^(vi|vitest)\.(mock|doMock)$/, 'vitest'],
  [/^jest\.(mock|doMock|unstable_mockModule)$/, 'jest'],
];

/** A call that replaces a v1 module in a test. */
export interface Mock {
  readonly call: Call;
  readonly runner: 'vitest' | 'jest' | 'bun' | 'node';
  /** `vi` or `jest`, as the file names it. */
  readonly api: string;
  readonly source: Node;
  readonly specifier: string;
  /** `unreadable` is a factory that does more than return one object with fixed keys. */
  readonly factory: Factory | 'automatic' | 'unreadable';
}

export interface Factory {
  readonly node: Node;
  readonly async: boolean;
  /** vitest's way to the real module. */
  readonly parameter?: string;
  /** What runs before the object is returned. */
  readonly statements: readonly Node[];

  readonly properties: readonly Node[];
  /** `...actual`. */
  readonly spread?: Node;
}

export const mocksIn = perFile((file): Mock[] =>
  file.find('CallExpression').flatMap((call) => {
    const [first, second] = call.arguments;
    const source = is(first, 'ImportExpression') ? first.source : first;
    const specifier = stringOf(source) ?? '';
    const runner = V1_SPECIFIER.test(specifier) ? runnerOf(call) : undefined;
    if (!source || !runner) return [];
    const read = runner === 'node' ? readOptions : readFactory;
    const factory = second ? (read(unwrap(second), specifier) ?? 'unreadable') : 'automatic';
    return [{ call, runner, api: file.textOf(receiverOf(call) ?? call.callee), source, specifier, factory }];
  }),
);

function runnerOf(call: Call): Mock['runner'] | undefined {
  const path = runnerPathOf(call.callee);
  const receiver = calleeName(call) === 'module' ? receiverOf(call) : undefined;
  if (path === 'mock.module' || keyOf(receiver) === 'mock') return isFunction(call.arguments[1]) ? 'bun' : 'node';
  return RUNNERS.find(([pattern]) => pattern.test(path))?.[1];
}

/** `node:test` takes the stand-ins themselves, as `{ namedExports }`. */
function readOptions(node: Node): Factory | undefined {
  const object = keysOf(node).length === 1 && !hasSpread(node) ? valueAt(node, 'namedExports') : undefined;
  const properties = is(object, 'ObjectExpression') && object.properties.every(keyOf) ? object.properties : undefined;
  return properties && { node, async: false, statements: [], properties };
}

function readFactory(node: Node, specifier: string): Factory | undefined {
  if (!isFunction(node)) return undefined;
  const [returned, other] = returnsOf(node);
  const object = returned && !other ? unwrap(returned) : undefined;
  const body = is(node.body, 'BlockStatement') ? node.body.body : [];
  if (!is(object, 'ObjectExpression') || (body.length > 0 && !is(body.at(-1), 'ReturnStatement'))) return undefined;
  const parameter = nameOf(node.params[0]);
  const spreads = spreadsOf(object);
  const properties = object.properties.filter((item) => !is(item, 'SpreadElement'));
  const readable =
    spreads.every(({ argument }) => isRealModule(argument, specifier, parameter)) && properties.every(keyOf);
  if (!readable) return undefined;
  return { node, async: node.async === true, parameter, statements: body.slice(0, -1), properties, spread: spreads[0] };
}

/** Whether an expression in a factory is the module that is being mocked. */
export function isRealModule(node: Node, specifier: string, parameter: string | undefined): boolean {
  const load = unwrapAwait(resolved(node));
  return (
    isCall(load) && (requiredBy(load) === specifier || (parameter !== undefined && nameOf(load.callee) === parameter))
  );
}

export const factoryOf = ({ factory }: Mock): Factory[] => (typeof factory === 'object' ? [factory] : []);

/** Whether a module is named by its own mock, to load or to type the real one. That goes wherever the mock goes. */
export const isPartOfMock = (file: SourceFile, use: ModuleUse): boolean =>
  mocksIn(file).some(({ call, specifier }) => specifier === use.specifier && contains(call, use.node));

export function statementFor({ call }: Mock): Node {
  const parent = parentOf(call);
  return is(parent, 'ExpressionStatement') ? parent : call;
}
