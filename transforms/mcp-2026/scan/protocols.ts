import type { Package, ServerProtocols, Tree } from '../../kit/migration.js';
import { SCOPE, V1 } from '../../mcp/targets.js';

// `scan` must stay quick, so this reads text and parses nothing.

const SOURCE = /(?<!\.d)\.([cm]?[jt]s|[jt]sx)$/i;
const NOT_SHIPPED = /(^|\/)(tests?|__tests__|__mocks__|e2e|spec)\/|[.-](test|spec)\.\w+$/i;
const COMMENT = /^\s*(\/\/|\/?\*).*/gm;
const OLD_ENTRY = /\bnew\s+[\w.]*(Stdio|StreamableHTTP|SSE)ServerTransport\b/g;

/** Which protocols the server of each package speaks. A package that starts no server is left out. */
export function protocolsOf(tree: Tree, packages: readonly Package[]): ServerProtocols[] {
  const users = packages.filter(({ dependencies }) =>
    dependencies.some(({ name }) => name === V1 || name === `${SCOPE}server`),
  );
  const deepestFirst = users.toSorted((a, b) => b.dir.length - a.dir.length);
  const texts = new Map<Package | undefined, string[]>(users.map((member) => [member, []]));
  for (const path of users.length > 0 ? tree.paths : []) {
    if (!SOURCE.test(path) || NOT_SHIPPED.test(path)) continue;
    const own = texts.get(deepestFirst.find(({ dir }) => dir === '' || path.startsWith(`${dir}/`)));
    const text = own && tree.read(path);
    if (text?.includes(SCOPE) && !tree.locked(path)) own?.push(text.replace(COMMENT, ''));
  }
  return users.flatMap((member) => {
    const speaks = spokenIn(texts.get(member)?.join('\n') ?? '');
    return speaks ? { manifest: member.manifest, ...speaks } : [];
  });
}

function spokenIn(text: string): Omit<ServerProtocols, 'manifest'> | undefined {
  const old = new Set([...text.matchAll(OLD_ENTRY)].map(([, kind]) => kind));
  const [stdio, http] = [/\bserveStdio\)?\(/.test(text), /\bcreateMcpHandler\)?\(/.test(text)];
  if (!stdio && !http) return old.size > 0 ? { speaks: '2025 only', current: false } : undefined;
  const forked = /\bisLegacyRequest\b/.test(text);
  const behind = [
    ...(old.has('Stdio') && !stdio ? ['stdio'] : []),
    ...(old.has('StreamableHTTP') && !forked ? ['HTTP'] : []),
  ];
  if (behind.length > 0)
    return { speaks: `2026-07-28 and 2025, but 2025 only on ${behind.join(' and ')}`, current: false };
  const strict = /\blegacy:\s*['"]reject/.test(text) && !forked && old.size === 0;
  return { speaks: strict ? '2026-07-28 only' : '2026-07-28 and 2025', current: true };
}
