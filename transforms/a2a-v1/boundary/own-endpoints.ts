import { lineAt } from '../../kit/edits.js';
import { isTestFile } from '../../kit/migration.js';
import type { Line } from '../../kit/rule.js';
import type { Copy } from './copies.js';
import { takes } from './names.js';

/** A test of a request's method, or a read of its parameters. MCP's have a `name` or `arguments`. */
const READS_REQUEST =
  /(?:[=!]==?|\bcase|\b(?:includes|startsWith|has)\(|\[)\s*['"`](?:message\/(?:send|stream)|tasks\/(?:get|cancel|resubscribe|push[\w/]+)|message\/|tasks\/)['"`]|['"]message\/(?:send|stream)['"]\s*:|[bB]ody\)?\??\.params\b(?!\??\.(?:name|arguments)\b)/g;
/** Middleware on the paths of 0.3's REST routes. Those of 1.0 have no `/v1`. */
const GUARDS_PATH = /\.(?:use|all|post|get)\(\s*['"`][^'"`\n]*\/v1(?:\/(?:message|tasks|card|\*)[^'"`\n]*)?['"`]/g;

const TRANSPORTS = ['JsonRpcTransportHandler', 'jsonRpcHandler', 'restHandler', 'A2AExpressApp'];

export const serves = (copy: Copy): boolean => takes(copy, ...TRANSPORTS);

/** Where a server's own code looks into requests in their 0.3 form. A 1.0 request would get past what it checks. */
export function requestReadIn(copy: Copy): (Line & { offset: number }) | undefined {
  // With none of the SDK's classes, the code may be a whole server of its own.
  if (!serves(copy) && takes(copy, 'A2AClient', 'ClientFactory', 'DefaultRequestHandler')) return undefined;
  const { graph, tree } = copy.model.project;
  const patterns = takes(copy, 'restHandler') ? [READS_REQUEST, GUARDS_PATH] : [READS_REQUEST];
  const users = copy.imports.map(({ file }) => file.path);
  const entries = [...graph.withImporters(users)].filter((path) => !isTestFile(path));
  for (const path of [...graph.withImports(entries)].sort()) {
    const text = tree.read(path) ?? '';
    const isCode = ({ index }: RegExpExecArray): boolean =>
      !/^\s*(\*|\/[/*])/.test(text.slice(text.lastIndexOf('\n', index) + 1, index));
    const read = patterns.flatMap((pattern) => [...text.matchAll(pattern)]).find(isCode);
    if (read) return { path, line: lineAt(text, read.index), offset: read.index };
  }
  return undefined;
}
