import { callNamed } from '../../kit/js/syntax/chains.js';
import {
  ancestorsOf,
  type Call,
  CLASSES,
  callOf,
  childrenOf,
  is,
  isCall,
  isFunction,
  type Node,
  userOf,
} from '../../kit/js/syntax/nodes.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';

const CALLS_BACK_AT_ONCE = /^(forEach|map|flatMap|filter|reduce|find|some|every)$/;

/** Whether a function is written where it is called, so that it runs with the code around it. */
function runsInPlace(fn: Node): boolean {
  return (callOf(fn) ?? callNamed(userOf(fn), CALLS_BACK_AT_ONCE)) !== undefined;
}

const runsLater = (node: Node): boolean => (isFunction(node) && !runsInPlace(node)) || is(node, 'ClassBody');

/** Whether a node runs when the code that holds it does, rather than in a function that is kept for later. */
export function runsWith(node: Node, holder: Node): boolean {
  const above = ancestorsOf(node);
  return !above.slice(0, above.indexOf(holder) + 1).some(runsLater);
}

/** The repository's code that a call enters: function bodies and, for `new`, field initializers. */
function codeEnteredBy(call: Call): Node[] {
  const { flow } = fileOf(call).project;
  const [first] = call.arguments;
  const callback = first && !isFunction(first) && callNamed(call, CALLS_BACK_AT_ONCE) ? [first] : [];
  const members = flow.written(call.callee, ...CLASSES).flatMap(({ body }) => body.body);
  return [
    ...[call.callee, ...callback].flatMap((callee) => flow.functions(callee)).map(({ body }) => body),
    ...members.flatMap((member) => {
      if (is(member, 'ClassMethod')) return member.kind === 'constructor' ? member.body : [];
      return is(member, 'ClassProperty', 'ClassPrivateProperty') ? (member.value ?? []) : [];
    }),
  ];
}

function walk(roots: readonly Node[], skips: (node: Node) => boolean): Node[] {
  const seen = new Set(roots.filter((node) => !skips(node)));
  for (const node of seen) {
    for (const next of [...childrenOf(node), ...(isCall(node) ? codeEnteredBy(node) : [])])
      if (!skips(next)) seen.add(next);
  }
  return [...seen];
}

/** Every node that runs when this code does, in any file. */
export const runBy = (roots: readonly Node[]): Node[] => walk(roots, runsLater);

/** Every node that this code may lead to, now or later, in any file. */
export const reachedBy = (roots: readonly Node[]): Node[] => walk(roots, () => false);
