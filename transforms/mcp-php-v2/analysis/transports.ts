import type { PhpProject } from '../../kit/php/project.js';
import { field, is, literalText, operatorOf, unwrap, valueFor } from '../../kit/php/syntax/nodes.js';
import type { PhpNode } from '../../kit/php/syntax/parse.js';
import { CLIENT, CLIENT_SESSION, REQUESTS } from '../sdk.js';

export type Transport = 'http' | 'stdio' | 'unknown';

export const isRequest = (project: PhpProject, node: PhpNode): boolean =>
  project.isCall(node, CLIENT_SESSION, ...REQUESTS);

/** The transport that a request provably travels on. */
export function transportOf(project: PhpProject, request: PhpNode): Transport {
  return commonTransport(
    project.origins(field(request, 'object')).map((origin) => {
      if (project.isCall(origin, CLIENT, 'resumeHttpSession')) return 'http';
      return project.isCall(origin, CLIENT, 'connect')
        ? transportOfTarget(project, valueFor(origin, 'commandOrUrl', 0))
        : 'unknown';
    }),
  );
}

export function commonTransport(transports: readonly Transport[]): Transport {
  return new Set(transports).size === 1 ? (transports[0] ?? 'unknown') : 'unknown';
}

/** The SDK goes by the scheme of the first argument of `connect()`, so the start of the string decides. */
function transportOfTarget(project: PhpProject, target: PhpNode | undefined, seen: readonly PhpNode[] = []): Transport {
  const ofOrigin = (origin: PhpNode): Transport => {
    if (seen.includes(origin)) return 'unknown';
    if (/^\\?(?:PHP_BINARY|__DIR__|__FILE__)$/.test(origin.text)) return 'stdio';
    const whole = literalText(origin);
    if (whole !== undefined) return /^https?:/i.test(whole) ? 'http' : 'stdio';

    const head = headOf(origin);
    if (!head) return 'unknown';
    const start = is(head, 'string_content') ? head.text : literalText(head);
    if (start !== undefined) {
      if (/^https?:/i.test(start)) return 'http';
      return /^(?:\.*\/|php\b)/.test(start) ? 'stdio' : 'unknown';
    }
    // A variable that holds a command might as well hold the first letters of a scheme.
    const ofHead = transportOfTarget(project, head, [...seen, origin]);
    return ofHead === 'http' || /^__/.test(head.text) ? ofHead : 'unknown';
  };
  return commonTransport(project.origins(target).map(ofOrigin));
}

/** The first part of a string that is put together. */
function headOf(node: PhpNode): PhpNode | undefined {
  if (is(node, 'encapsed_string')) return node.children[0];
  if (!is(node, 'binary_expression') || operatorOf(node) !== '.') return undefined;
  const left = unwrap(field(node, 'left'));
  return left && literalText(left) === undefined ? (headOf(left) ?? left) : left;
}
