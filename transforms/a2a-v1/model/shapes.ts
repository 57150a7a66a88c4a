import type * as t from '@babel/types';
import { basesOf } from '../../kit/js/analysis/flow/members.js';
import { typeValues } from '../../kit/js/analysis/flow/types.js';
import { TOO_MIXED, type Value } from '../../kit/js/analysis/flow/values.js';
import { isInTest } from '../../kit/js/analysis/origins.js';
import type { Project } from '../../kit/js/project/project.js';
import {
  type Call,
  calleeName,
  is,
  isMember,
  keyOf,
  type Node,
  nameOf,
  parentOf,
  receiverOf,
  unwrap,
} from '../../kit/js/syntax/nodes.js';
import { declarationOf } from '../../kit/js/syntax/scope.js';
import { fileOf, perProject, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { declarerOfName } from '../../kit/js/syntax/variables.js';
import { A2A, shapesInPath } from './library.js';
import { fieldOf, isData, itemsOf, OTHER, type Shape, unique } from './schema.js';
import { typeAt } from './types.js';

// The questions that rules ask about SDK values. All go by type or by flow: a look-alike is never a hit.

export interface SdkLiteral {
  readonly shape: Shape;
  /** It is spread into another object or only matched against, so it need not have every field. */
  readonly fragment: boolean;
}

/** The object literals that are SDK values. `mark-literals.ts` fills this before any rule runs. */
export const sdkLiteralsIn = perProject(() => new Map<Node, SdkLiteral>());

/** The values that reach the SDK, or leave it for a type of the repository's own, and keep their 0.3 form. */
export const unfollowedIn = perProject(() => new Set<Node>());

export const sdkLiteralOf = (node: Node | undefined): SdkLiteral | undefined =>
  node && sdkLiteralsIn(fileOf(node).project).get(node);

/** The 0.3 shapes that an expression or a pattern may hold, with `OTHER` among them if it may hold anything else too. */
export function shapesOf(node: Node): Shape[] {
  const known = sdkLiteralOf(node);
  if (known) return [known.shape];
  const { shapes, literals, own, loose, unresolved, generic } = typeAt(node);
  const checked = [
    ...shapes,
    ...literals.map((literal) => sdkLiteralOf(literal)?.shape ?? OTHER),
    ...own.map(() => OTHER),
  ];
  if (checked.some((shape) => shape !== OTHER)) return unique(checked);
  const { typed } = fileOf(node);
  const isFilled = (literal: Node): boolean => is(literal, 'ObjectExpression') && literal.properties.length > 0;
  if (typed && literals.length > 0 && own.length === 0 && literals.every(isFilled)) return [];
  const followed = followedShapes(node);
  // Code that gives an SDK value a type of its own would not compile once rewritten.
  const retyped = typed && !loose && !unresolved && !generic && literals.length === 0 && followed.some(isData);
  return retyped ? unique([...followed, OTHER]) : followed;
}

/** The shapes that flow into an expression, whatever its type says. */
function followedShapes(node: Node): Shape[] {
  const { project } = fileOf(node);
  const followed = unique(project.flow.sources(node).flatMap((value) => shapesOfValue(project, value)));
  if (followed.some((shape) => shape !== OTHER)) return followed;
  const inner = unwrap(node);
  if (!isMember(inner)) return [];
  const owners = shapesOf(inner.object);
  return inner.computed && !is(inner.property, 'StringLiteral') ? itemsOf(owners) : fieldOf(owners, keyOf(inner) ?? '');
}

/** What comes from text or through a schema has the form that it was sent in. */
const PARSED = /[pP]arse(Async)?\(\)|\.json\(\)|\.body/;

/** Whether a value is known by another package's type for it, which may be a copy of a 0.3 type. */
export function isForeignType(value: Value): boolean {
  if (value.kind !== 'external' || value.library === A2A || value.library === 'global') return false;
  const { origin, path } = value;
  // Other generic types are containers, which say nothing of what they hold.
  return (
    is(origin, 'TSTypeReference') && (!origin.typeParameters || /\b(infer|input|output|TypeOf|Static)#/.test(path))
  );
}

function shapesOfValue(project: Project, value: Value): Shape[] {
  if (value.kind === 'external' && value.library === A2A) return shapesInPath(value.path);
  if (value.kind === 'external') return PARSED.test(value.path) || isForeignType(value) ? [OTHER] : [];
  if (value === TOO_MIXED) return [OTHER];
  if (value.kind === 'instance')
    return basesOf(project.flow, value.node).flatMap((base) =>
      base.kind === 'external' ? shapesOfValue(project, base) : [],
    );
  if (value.kind !== 'written' || !is(value.node, 'ObjectExpression')) return [];
  const isDouble = isInTest(value.node) || value.node.properties.length === 0;
  return [sdkLiteralOf(value.node)?.shape ?? (isDouble ? [] : OTHER)].flat();
}

export const holds = (node: Node | undefined, ...shapes: Shape[]): boolean =>
  node !== undefined && shapesOf(node).some((shape) => shapes.includes(shape));

const EXPORT_NAME = /^[A-Z]|Handler$|^grpcService$/;

/** Spares the flow the many names that are plainly something else: it is slow on a large repository. */
function mayBeExport(node: Node): boolean {
  if (isMember(node)) return EXPORT_NAME.test(keyOf(node) ?? '') || mayBeExport(unwrap(node.object));
  if (!is(node, 'Identifier')) return is(node, 'Super', 'TSQualifiedName');
  const parent = parentOf(declarationOf(node) ?? node);
  if (is(parent, 'ImportSpecifier'))
    return EXPORT_NAME.test(nameOf(parent.imported) ?? '') || EXPORT_NAME.test(node.name);
  return EXPORT_NAME.test(node.name) || (is(parent, 'ObjectProperty') && EXPORT_NAME.test(keyOf(parent) ?? ''));
}

/** The SDK export that a node names, such as `A2AError` or `A2AError.taskNotFound`. */
export function exportNameOf(node: Node): string | undefined {
  if (!mayBeExport(unwrap(node))) return undefined;
  const paths = fileOf(node)
    .project.flow.externals(node, A2A)
    .map(({ path }) => path);
  return paths.length === 1 && /^[\w.]+$/.test(paths[0] ?? '') ? paths[0] : undefined;
}

/** Calls of, and `new` on, these SDK exports. */
export const callsOfExport = (file: SourceFile, ...names: string[]): Call[] =>
  file.calls.filter(({ callee }) => !is(callee, 'Super') && names.includes(exportNameOf(callee) ?? ''));

/** Calls of these methods on a value of one of these shapes. */
export const methodCalls = (file: SourceFile, owners: readonly Shape[], ...methods: string[]): Call[] =>
  file.calls.filter((call) => methods.includes(calleeName(call) ?? '') && holds(receiverOf(call), ...owners));

export interface Field {
  readonly owners: readonly Shape[];
  readonly key: string;
}

/** The field that an expression reads: directly, or as a name that was destructured from it. */
export function fieldRead(node: Node, keys: RegExp): Field | undefined {
  const parent = declarerOfName(node);
  const property = is(parent, 'AssignmentPattern') ? parentOf(parent) : parent;
  const pattern = is(property, 'ObjectProperty') ? parentOf(property) : undefined;
  const [owner, key = ''] = isMember(node) ? [node.object, keyOf(node)] : [pattern, keyOf(property)];
  return owner && keys.test(key) ? { owners: shapesOf(owner), key } : undefined;
}

/** The object literals of a file that are SDK values of these shapes. */
export const literalsOf = (file: SourceFile, ...shapes: Shape[]): t.ObjectExpression[] =>
  file.find('ObjectExpression').filter((literal) => shapes.includes(literalShapeOf(literal)));

/** The object literals that flow into an expression. */
export const literalsBehind = (node: Node | undefined): t.ObjectExpression[] =>
  node ? fileOf(node).project.flow.written(node, 'ObjectExpression') : [];

/** The shape of an object literal that is an SDK value, or `''`. */
export const literalShapeOf = (node: Node | undefined): Shape => sdkLiteralOf(node)?.shape ?? '';

export function shapesOfType(type: Node | undefined): Shape[] {
  if (!type) return [];
  const { project } = fileOf(type);
  return typeValues(project.flow, type).flatMap((value) => shapesOfValue(project, value));
}
