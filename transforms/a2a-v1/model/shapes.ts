import { basesOf } from '../../kit/flow/members.js';
import { CROWD, type Value } from '../../kit/flow/values.js';
import { isTestFile } from '../../kit/packages.js';
import type { Project } from '../../kit/project.js';
import { declarationOf } from '../../kit/scope.js';
import { fileOf, perProject, type SourceFile } from '../../kit/source-file.js';
import {
  CALLS,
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
} from '../../kit/syntax.js';
import { peekedAt } from './casts.js';
import { A2A, shapesInPath, walk } from './library.js';
import { fieldOf, isData, itemsOf, OTHER, type Shape, unique } from './schema.js';
import { typeAt } from './types.js';

// The questions that rules ask about SDK values. All go by type or by flow: a look-alike is never a hit.

export interface Claim {
  readonly shape: Shape;
  /** It is spread into another object or only matched against, so it need not have every field. */
  readonly fragment: boolean;
}

/** The object literals that are SDK values. `claims.ts` fills this before any rule runs. */
export const claimsIn = perProject(() => new Map<Node, Claim>());

/** The `JSON.parse` calls with which a store reads its tasks. */
export const storedTasksIn = perProject(() => new Set<Node>());

/** The literals of the program's own that only a test mixes with SDK values. They are never claimed. */
export const borrowedIn = perProject(() => new Set<Node>());

export const claimOf = (node: Node | undefined): Claim | undefined => node && claimsIn(fileOf(node).project).get(node);

/** The 0.3 shapes that an expression or a pattern may hold, with `OTHER` among them if it may hold anything else too. */
export function shapesOf(node: Node): Shape[] {
  const claim = claimOf(node);
  if (claim) return [claim.shape];
  const { shapes, literals, own, loose, unresolved, generic } = typeAt(peekedAt(node) ?? node);
  const checked = [...shapes, ...literals.map((literal) => claimOf(literal)?.shape ?? OTHER), ...own.map(() => OTHER)];
  if (checked.some((shape) => shape !== OTHER)) return unique(checked);
  if (
    fileOf(node).typed &&
    literals.length > 0 &&
    own.length === 0 &&
    literals.every((literal) => is(literal, 'ObjectExpression') && literal.properties.length > 0)
  )
    return [];
  const followed = followedShapes(node);
  // Code that gives an SDK value a type of its own would not compile once rewritten.
  const retyped =
    fileOf(node).typed && !loose && !unresolved && !generic && literals.length === 0 && followed.some(isData);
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
export const PARSED = /[pP]arse(Async)?\(\)|\.json\(\)|\.body/;

/** Whether a value is known by another package's type for it, which may be a copy of a 0.3 type. */
export function isForeignType(value: Value): boolean {
  if (value.kind !== 'external' || value.library === A2A || value.library === 'global') return false;
  const { origin, path } = value;
  // Other generic types are containers, which say nothing of what they hold.
  return (
    is(origin, 'TSTypeReference') && (!origin.typeParameters || /\b(infer|input|output|TypeOf|Static)#/.test(path))
  );
}

export function shapesOfValue(project: Project, value: Value): Shape[] {
  if (value.kind === 'external' && value.library === A2A) return shapesInPath(value.path);
  if (value.kind === 'external') {
    const stored = value.origin && storedTasksIn(project).has(value.origin);
    return stored
      ? walk(['Task'], value.path.replace('JSON.parse()', ''))
      : PARSED.test(value.path) || isForeignType(value)
        ? [OTHER]
        : [];
  }
  if (value === CROWD) return [OTHER];
  if (value.kind === 'instance')
    return basesOf(project.flow, value.node).flatMap((base) =>
      base.kind === 'external' ? shapesOfValue(project, base) : [],
    );
  if (value.kind !== 'written' || !is(value.node, 'ObjectExpression')) return [];
  const isDouble =
    isTestFile(fileOf(value.node).path) || borrowedIn(project).has(value.node) || value.node.properties.length === 0;
  return [claimOf(value.node)?.shape ?? (isDouble ? [] : OTHER)].flat();
}

export const holds = (node: Node | undefined, ...shapes: Shape[]): boolean =>
  node !== undefined && shapesOf(node).some((shape) => shapes.includes(shape));

export const holdsData = (node: Node): boolean => shapesOf(node).some(isData);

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
  file.find(...CALLS).filter(({ callee }) => !is(callee, 'Super') && names.includes(exportNameOf(callee) ?? ''));

/** Calls of these methods on a value of one of these shapes. */
export const methodCalls = (file: SourceFile, owners: readonly Shape[], ...methods: string[]): Call[] =>
  file.find(...CALLS).filter((call) => methods.includes(calleeName(call) ?? '') && holds(receiverOf(call), ...owners));

export interface Field {
  readonly owners: readonly Shape[];
  readonly key: string;
}

/** The field that an expression reads: directly, or as a name that was destructured from it. */
export function fieldRead(node: Node, keys: RegExp): Field | undefined {
  const declaration = is(node, 'Identifier') ? declarationOf(node) : undefined;
  const parent = declaration && parentOf(declaration);
  const property = is(parent, 'AssignmentPattern') ? parentOf(parent) : parent;
  const owner = isMember(node) ? node.object : is(property, 'ObjectProperty') ? parentOf(property) : undefined;
  const key = keyOf(isMember(node) ? node : property) ?? '';
  return owner && keys.test(key) ? { owners: shapesOf(owner), key } : undefined;
}
