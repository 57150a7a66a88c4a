import type { External, Handoff, Library } from '../../kit/js/analysis/flow/values.js';
import { childrenOf, type FunctionNode, is, keyOf, type Node, parentOf, stringOf } from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { SDK_SPECIFIER, SERVER } from '../targets.js';
import {
  BUS,
  EVENTS,
  fieldOf,
  HANDLER,
  hasMethods,
  itemsOf,
  type Shape,
  shapesNamed,
  signatureOf,
  unique,
} from './schema.js';

export const A2A = 'a2a';

/** What `DefaultRequestHandler` takes at each position, where a repository may bring its own. */
const HANDLER_PARTS: readonly (Shape | undefined)[] = [undefined, 'TaskStore', 'AgentExecutor'];

const SAME_ITEMS = /^(filter|slice|concat|sort|toSorted|reverse|toReversed|values)$/;
const ONE_ITEM = /^(find|findLast|at|pop|shift)$/;

const pathOf = (shapes: readonly Shape[]): string | undefined =>
  shapes.length > 0 ? `{${unique(shapes).join('|')}}` : undefined;

/** The shapes in a path that `canonical` has reduced, such as `{Message|Task}`. */
export const shapesInPath = (path: string): Shape[] => /^\{(.*)\}$/.exec(path)?.[1]?.split('|') ?? [];

/** Walks the 0.3 model as the flow takes each step, so that plain JavaScript gets the shapes that the checker would give. */
function canonical(path: string): string {
  const type = /^(\w+)#$/.exec(path)?.[1];
  if (type) return pathOf(shapesNamed(type)) ?? path;
  const [, head, step = ''] = /^(\{.*\})(.+)$/.exec(path) ?? [];
  return (head && pathOf(stepFrom(shapesInPath(head), step))) || path;
}

function stepFrom(shapes: readonly Shape[], step: string): readonly Shape[] {
  if (step === '[]' || step === '.next().value') return itemsOf(shapes);
  const [, key = '', called] = /^\.(\w+)(\(\))?$/.exec(step) ?? [];
  if (!called) return fieldOf(shapes, key);
  if (key === 'catch') return shapes;
  if (key === 'entries') return shapes.flatMap((shape) => (shape.endsWith('[]') ? `${shape}[]` : []));
  if (ONE_ITEM.test(key)) return itemsOf(shapes);
  if (SAME_ITEMS.test(key)) return shapes.filter((shape) => shape.endsWith('[]'));
  return shapes.flatMap((shape) => signatureOf(shape, key)?.gives ?? []);
}

function parameter({ target, call, argument, key }: Handoff, index: number): string | undefined {
  if (new RegExp(`^\\{${BUS}\\}\\.(on|once)$`).test(target.path))
    return index === 0 && stringOf(call?.arguments[0]) === 'event' ? pathOf(EVENTS) : undefined;
  const owner = shapesNamed(target.path).includes(HANDLER) ? HANDLER_PARTS[argument ?? 0] : undefined;
  return pathOf((owner && signatureOf(owner, key)?.takes[index]) || []);
}

/** Whether a class or an object of plain JavaScript is an executor by its looks: it has both methods, and publishes. */
function looksLikeExecutor(holder: Node): boolean {
  const keys = childrenOf(holder).map(keyOf);
  return (
    !fileOf(holder).typed &&
    keys.includes('execute') &&
    keys.includes('cancelTask') &&
    /\.publish\(/.test(fileOf(holder).text)
  );
}

function recognises(fn: FunctionNode, index: number): Pick<External, 'specifier' | 'path'> | undefined {
  const path = pathOf(signatureOf('AgentExecutor', executorMethodName(fn))?.takes[index] ?? []);
  return path ? { specifier: SERVER, path } : undefined;
}

/** A function's name as a member of what looks like an executor. */
function executorMethodName(fn: FunctionNode): string | undefined {
  const member = is(fn, 'ClassMethod', 'ObjectMethod') ? fn : parentOf(fn);
  const name = keyOf(is(member, 'AssignmentExpression') ? member.left : member);
  if (!member || !/^(execute|cancelTask)$/.test(name ?? '')) return undefined;
  if (!is(member, 'AssignmentExpression')) return looksLikeExecutor(parentOf(member) ?? member) ? name : undefined;
  const file = fileOf(fn);
  const owner = file.textOf(member.left).replace(/\w+$/, '');
  const assigns = (key: string): boolean =>
    file.find('AssignmentExpression').some(({ left }) => file.textOf(left) === owner + key);
  return !file.typed && assigns('execute') && assigns('cancelTask') && /\.publish\(/.test(file.text) ? name : undefined;
}

export const a2aLibrary: Library = {
  name: A2A,
  specifiers: SDK_SPECIFIER,
  canonical,
  isObject: (path) => shapesInPath(path).some(hasMethods),
  takesCallbacks: /^(on|once)$/,
  callsBack: /^DefaultRequestHandler$|\}\.(on|once)$/,
  callsMethods: /^(execute|cancelTask|save|load)$/,
  parameter,
  recognises,
};
