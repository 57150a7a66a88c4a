import { A2A_VERSION_HEADER, AgentCard as SdkAgentCard, type AgentInterface as SdkInterface } from '@a2a-js/sdk';
import type { AgentCard, SecurityScheme } from './card.js';
import { protocols } from './settings.js';

/** Agents that speak both versions answer with the 0.3 card unless asked for the other. */
export const cardHeaders = (): Record<string, string> => (protocols.keepOld ? {} : { [A2A_VERSION_HEADER]: '1.0' });

interface ProtoSecurity {
  security?: { schemes?: Record<string, { list?: string[] }> }[];
  securityRequirements?: { schemes?: Record<string, { list?: string[] }> }[];
}

const SCHEME_TYPES = [
  ['apiKeySecurityScheme', 'apiKey'],
  ['httpAuthSecurityScheme', 'http'],
  ['oauth2SecurityScheme', 'oauth2'],
  ['openIdConnectSecurityScheme', 'openIdConnect'],
  ['mtlsSecurityScheme', 'mutualTLS'],
] as const;

/** Takes a scheme as protobuf JSON, or as the SDK holds it in memory, which its servers send. */
function toOldScheme(given: object): SecurityScheme {
  const { scheme } = given as { scheme?: { $case?: string; value?: object } };
  const cases: Record<string, object | undefined> = scheme?.$case ? { [scheme.$case]: scheme.value } : { ...given };
  const [key, type] = SCHEME_TYPES.find(([name]) => name in cases) ?? [];
  if (!key) return given as SecurityScheme;
  const { location, ...rest } = cases[key] as {
    location?: string;
    flows?: { flow?: { $case: string; value: object } };
  };
  const flow = rest.flows?.flow;
  return {
    ...rest,
    type,
    ...(location && { in: location }),
    ...(flow && { flows: { [flow.$case]: flow.value } }),
  } as SecurityScheme;
}

/** A card or a skill whose requirements are written as in 0.3. */
function withOldSecurity<Owner>(owner: Owner): Owner {
  const { security, securityRequirements: given = security } = (owner ?? {}) as ProtoSecurity;
  if (!(Array.isArray(given) && given.some((item) => item?.schemes && !Array.isArray(item.schemes)))) return owner;
  const scopes = ([name, { list = [] }]: [string, { list?: string[] }]): [string, string[]] => [name, list];
  return {
    ...owner,
    security: given.map(({ schemes = {} }) => Object.fromEntries(Object.entries(schemes).map(scopes))),
  };
}

/** Gives a card the 0.3 fields that it lacks: those of 1.0 have no `url`, and some of 0.3 write security as protobuf. */
export function toOldCard(json: unknown): AgentCard {
  const card = withOldSecurity({ ...(json as AgentCard) });
  if (Array.isArray(card.skills)) card.skills = card.skills.map(withOldSecurity);
  const schemes = card.securitySchemes ?? {};
  for (const [name, scheme] of Object.entries(schemes))
    if (scheme && typeof scheme === 'object') schemes[name] = toOldScheme(scheme);
  if (card.url) return card;
  const { supportedInterfaces, capabilities } = SdkAgentCard.fromJSON(json);
  const [first] = supportedInterfaces;
  if (!first) return card;
  return {
    ...card,
    url: first.url,
    preferredTransport: first.protocolBinding,
    protocolVersion: first.protocolVersion,
    additionalInterfaces: supportedInterfaces.map(({ url, protocolBinding }) => ({ url, transport: protocolBinding })),
    supportsAuthenticatedExtendedCard: capabilities?.extendedAgentCard ?? false,
    skills: card.skills ?? [],
  };
}

/** The 1.0 interface to call, if any. An agent that serves a 0.3 card is called as it always was. */
export function newInterfaceOf(card: AgentCard | undefined, binding: string, url: string): SdkInterface | undefined {
  const { supportedInterfaces = [], protocolVersion } = (card ?? {}) as {
    supportedInterfaces?: SdkInterface[];
    protocolVersion?: string;
  };
  const offered = supportedInterfaces.filter(
    (entry) => entry.protocolBinding === binding && /^1\b/.test(entry.protocolVersion),
  );
  const entry = offered.find((other) => other.url === url) ?? offered[0];
  if (protocols.keepOld) return /^1\b/.test(protocolVersion ?? '') ? entry : undefined;
  if (!entry) throw new Error(`${url} does not offer protocol 1.0`);
  return entry;
}
