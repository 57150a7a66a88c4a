import { parameterFor } from '../../kit/js/analysis/bindings.js';
import { makerOf } from '../../kit/js/analysis/origins.js';
import { isLogged } from '../../kit/js/syntax/expressions.js';
import {
  type Call,
  calleeName,
  type FunctionNode,
  hasSpread,
  is,
  isCall,
  keyOf,
  memberOn,
  type Node,
  parametersOf,
  receiverOf,
  userOf,
  valueAt,
} from '../../kit/js/syntax/nodes.js';
import { referencesTo } from '../../kit/js/syntax/scope.js';
import { isZodAt } from '../zod/values.js';

// v2 stamps `issuer` on the credentials that it saves. These tell whether the stamp survives a provider's code.

type Fate = 'kept' | 'picked' | 'unused';

const MAX_DEPTH = 4;

/** Whether a method stores some of its first argument, and provably not the issuer. */
export function dropsIssuer(method: FunctionNode): boolean {
  const [credentials, context] = parametersOf(method);
  // Storage that is keyed by the `{ issuer }` of the second argument needs no stamp.
  if (!credentials || (context && fateOf(context, 0) === 'kept')) return false;
  return fateOf(credentials, 0) === 'picked';
}

function fateOf(target: Node, depth: number): Fate {
  if (is(target, 'ObjectPattern')) {
    const kept = target.properties.some((item) => is(item, 'RestElement') || (keyOf(item) ?? 'issuer') === 'issuer');
    return kept ? 'kept' : 'picked';
  }
  if (!is(target, 'Identifier') || depth > MAX_DEPTH) return 'kept';
  const fates = referencesTo(target).map((use) => fateAt(use, depth));
  if (fates.includes('kept')) return 'kept';
  return fates.includes('picked') ? 'picked' : 'unused';
}

function fateAt(use: Node, depth: number): Fate {
  const [user, member] = [userOf(use), memberOn(use)];
  if (isLogged(use) || is(user, 'IfStatement', 'UnaryExpression', 'BinaryExpression')) return 'unused';
  if (member) return (keyOf(member) ?? 'issuer') === 'issuer' ? 'kept' : 'picked';
  if (is(user, 'VariableDeclarator')) return fateOf(user.id, depth + 1);
  if (!isCall(user)) return 'kept';
  if (stripsIssuer(user)) return 'picked';
  const parameter = parameterFor(use);
  return parameter ? fateOf(parameter, depth + 1) : 'kept';
}

/** `Schema.parse(…)`, for a `z.object()` of credentials that does not name `issuer` and so strips it. */
export function stripsIssuer(call: Call): boolean {
  const schema = /^(safeP|p)arse(Async)?$/.test(calleeName(call) ?? '') ? receiverOf(call) : undefined;
  const shape = makerOf(schema, /(^|\.)object\(\)$/)?.arguments[0];
  if (!isZodAt(schema, /object/) || !is(shape, 'ObjectExpression') || hasSpread(shape)) return false;
  return ['access_token', 'client_id'].some((key) => valueAt(shape, key)) && !valueAt(shape, 'issuer');
}
