import { RateLimited } from '../github/errors.js';
import type { Listing } from '../github/files.js';
import { pathMatcher } from '../migrate/tree/globs.js';
import { messageOf } from '../user-error.js';
import type { Visit } from './bot.js';
import { inspectDefaultBranch } from './survey.js';
import type { Findings } from './tend.js';

/** Which MCP protocols the repository speaks. The v1 SDK knows only one; on v2 it takes a clone to tell. */
export async function protocolsOf(visit: Visit, listing: Listing, { survey, config }: Findings): Promise<string[]> {
  const { bot, repository, log } = visit;
  const needs = (id: string): boolean => survey.outdated.some(({ migration }) => migration === id);
  if (!needs('mcp-2026')) return needs('mcp-v2') ? ['2025 only'] : [];

  try {
    const kept = bot.protocols.get(repository.id);
    const servers = kept?.tree === listing.sha ? kept.servers : (await inspectDefaultBranch(visit)).protocols;
    bot.protocols.set(repository.id, { tree: listing.sha, servers });
    const ignored = pathMatcher(config.ignorePaths);
    return [...new Set(servers.filter(({ manifest }) => !ignored(manifest)).map(({ speaks }) => speaks))];
  } catch (error) {
    if (error instanceof RateLimited || visit.signal?.aborted) throw error;
    log.warn({ repository: repository.fullName, reason: messageOf(error) }, 'Could not tell the protocol');
    return ['Not known'];
  }
}
