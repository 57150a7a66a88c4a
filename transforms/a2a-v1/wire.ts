import { isRunByPlatform, RUN_BY_A_PLATFORM } from '../kit/js/project/platform.js';
import type { Observation, RunningProgram, WireProbe } from '../kit/wire.js';
import { BOUNDARY_HEADER } from './targets.js';

const SERVES = /\b(A2AExpressApp|agentCardHandler|DefaultRequestHandler)\s*\(/;
const CARD_PATHS = ['/.well-known/agent-card.json', '/.well-known/agent.json'];

type Json = Readonly<Record<string, unknown>>;

const asObject = (value: unknown): Json => (typeof value === 'object' && value !== null ? { ...value } : {});
const asList = (value: unknown): Json[] => (Array.isArray(value) ? value.map(asObject) : []);

/** A value as text in which neither key order nor empty fields count, as 1.x fills in what 0.3 left out. */
function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value) ?? '';
  const entries = Object.entries(value).filter(([, item]) => item !== '' && item !== false && item !== null);
  return `{${entries
    .map(([key, item]) => `${key}: ${canonical(item)}`)
    .sort()
    .join(', ')}}`;
}

/** The port differs from run to run. */
const withoutPort = (url: unknown): string => String(url).replace(/:\d+(?=\/|$)/, '');

/** At the root, or else under an address that the agent has printed by then. */
function* cardPaths(program: RunningProgram): Generator<string> {
  yield* CARD_PATHS;
  for (const printed of program.printedPaths?.() ?? [])
    yield* CARD_PATHS.map((path) => printed.replace(/\/\.well-known\/.*/, '') + path);
}

async function cardOf(program: RunningProgram, version?: string): Promise<Json | undefined> {
  for (const path of cardPaths(program)) {
    const response = await program.fetch(path, { headers: version ? { 'A2A-Version': version } : {} });
    const card = asObject(response?.ok ? await response.json().catch(() => undefined) : undefined);
    if (typeof card.name === 'string' && Array.isArray(card.skills)) return card;
  }
  return undefined;
}

/** What a 0.3 caller relies on. `protocolVersion` and `stateTransitionHistory` are known to differ. */
function factsOf(card: Json): Map<string, string> {
  const facts = new Map<string, string>();
  const add = (name: string, value: unknown): void => {
    if (value && !/^(\[\]|\{\})$/.test(canonical(value))) facts.set(name, canonical(value));
  };
  for (const key of [
    'name',
    'description',
    'version',
    'provider',
    'defaultInputModes',
    'defaultOutputModes',
    'security',
    'securitySchemes',
    'supportsAuthenticatedExtendedCard',
  ])
    add(`card: ${key}`, card[key]);
  for (const key of ['streaming', 'pushNotifications', 'extensions'])
    add(`card: capability ${key}`, asObject(card.capabilities)[key]);
  add('card', true);
  const interfaces = [
    { url: card.url, transport: card.preferredTransport ?? 'JSONRPC' },
    ...asList(card.additionalInterfaces),
  ];
  if (card.url) add('card: url', withoutPort(card.url));
  for (const { url, transport } of interfaces) if (url) add(`card: interface ${transport} ${withoutPort(url)}`, true);
  for (const skill of asList(card.skills)) {
    add(`skill ${skill.id}`, true);
    for (const [key, value] of Object.entries(skill)) add(`skill ${skill.id}: ${key}`, value);
  }
  return facts;
}

const isUnchanged = (old: Json | undefined, current: Json | undefined): boolean =>
  old?.url !== undefined && old.supportedInterfaces === undefined && canonical(old) === canonical(current);

function faultsOf(old: Json | undefined, current: Json | undefined): string[] {
  if (!current) return ['A 1.x client gets no agent card'];
  // A card that is served by hand stays as it was, and a follow-up says so.
  if (isUnchanged(old, current)) return [];
  if (!asList(current.supportedInterfaces).some(({ protocolVersion }) => protocolVersion === '1.0'))
    return ['The card lists no interface for protocol 1.0'];
  const ids = (card: Json): string => canonical(asList(card.skills).map(({ id }) => id));
  return old && ids(old) !== ids(current) ? ['0.3 and 1.x clients see different skills'] : [];
}

/** Fetches an agent's card as a 0.3 client does, and after the migration as a 1.x client too. */
export const a2aWire: WireProbe = {
  startsServer: new RegExp(`^(?![^]*(${BOUNDARY_HEADER}|${RUN_BY_A_PLATFORM.source}))[^]*${SERVES.source}`),
  // One script may serve an agent and its MCP tools together.
  scriptNames: ['mcp'],
  mayBeLibrary: true,
  isRunByPlatform,

  async observe(program, side): Promise<Observation | undefined> {
    const old = await cardOf(program);
    const current = side === 'after' ? await cardOf(program, '1.0') : undefined;
    if (!old && !current) return undefined;
    const { length } = asList((old ?? current)?.skills);
    return {
      facts: old ? factsOf(old) : new Map(),
      faults: side === 'after' ? faultsOf(old, current) : [],
      summary: `an agent card with ${length} skill${length === 1 ? '' : 's'}`,
    };
  },

  calls: { preload: '#a2a-preload', plan: async () => (await import('./calls/script.js')).scriptFor(cardOf) },
};
