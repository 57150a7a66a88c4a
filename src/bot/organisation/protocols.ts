import { migrations } from '../../../transforms/index.js';
import { pathMatcher } from '../../config/path-matcher.js';
import { RateLimited } from '../../github/errors.js';
import type { Listing } from '../../github/files.js';
import { messageOf } from '../../user-error.js';
import { inspectDefaultBranch } from '../pull-request/detect.js';
import { isOutdated, type RepositoryContext } from '../pull-request/task.js';

/** Which protocol revisions the repository speaks. An old SDK's manifest tells; otherwise it takes a clone. */
export async function protocolsOf(context: RepositoryContext, listing: Listing): Promise<string[]> {
  const { bot, repository, log, config, detected } = context;
  const needed = migrations.filter((migration) => isOutdated({ detected, migration }));
  if (!needed.some(({ protocols }) => protocols)) return needed.flatMap(({ speaks }) => speaks ?? []);

  try {
    const kept = bot.protocols.get(repository.id);
    const servers = kept?.tree === listing.sha ? kept.servers : (await inspectDefaultBranch(context)).protocols;
    bot.protocols.set(repository.id, { tree: listing.sha, servers });
    const ignored = pathMatcher(config.ignorePaths);
    return [...new Set(servers.filter(({ manifest }) => !ignored(manifest)).map(({ speaks }) => speaks))];
  } catch (error) {
    if (error instanceof RateLimited || context.signal?.aborted) throw error;
    log.warn({ repository: repository.fullName, reason: messageOf(error) }, 'Could not tell the protocol');
    return ['Not known'];
  }
}
