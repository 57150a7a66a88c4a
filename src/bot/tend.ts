import { migrations } from '../../transforms/index.js';
import type { Migration } from '../../transforms/kit/migration.js';
import { defaultHead } from '../github/commits.js';
import type { Pull } from '../github/pulls.js';
import { messageOf } from '../user-error.js';
import type { Visit } from './bot.js';
import { answer, type Command, unansweredCommands, usage } from './commands.js';
import type { Config } from './config/config.js';
import { endsVisit } from './failure.js';
import { type Advanced, type Asked, advance } from './life/advance.js';
import { listOwnItems, type OwnItem } from './life/observe.js';
import { branchOf, type Task } from './life/task.js';
import type { Survey } from './survey.js';

/** What a visit has learnt before it turns to the migrations. */
export interface Findings {
  readonly config: Config;
  readonly survey: Survey;
  readonly own: readonly OwnItem[];
  readonly openPulls: readonly Pull[];
}

export interface Tended extends Advanced {
  readonly task: Task;
}

const adoptable = 'mcp-2026';
const notOnV2 = 'This needs an MCP server that is on the v2 packages. Merge that migration first, then ask again.';
const frozenRefusal =
  'This branch has changes that are not from sdkshift, so it was left as it is. To drop them, comment `/sdkshift recreate`.';

/** Advances each migration that matters here, and answers the commands that wait. */
export async function tendMigrations(visit: Visit, findings: Findings): Promise<Tended[]> {
  const { repository, mode } = visit;
  const { config, survey, own, openPulls } = findings;
  const commands = mode === 'scan' ? [] : await unansweredCommands(repository);
  const base = await defaultHead(repository);
  const reply = async (command: Command, refusal?: string): Promise<void> => {
    if (mode === 'write') await answer(repository, command, refusal);
  };

  const tended: Tended[] = [];
  const strays = new Set(commands);
  for (const migration of migrations) {
    const outdated = survey.outdated.some((entry) => entry.migration === migration.id);
    const numbers = numbersOf(migration, findings);
    if (!outdated && numbers.length === 0) continue;
    const task = { ...visit, migration, config, base, outdated, complete: survey.unreadable.length === 0, openPulls };

    let last: Advanced | undefined;
    for (const command of commands) {
      const { request, comment } = command;
      const concerned = request === 'adopt-2026' ? migration.id === adoptable : numbers.includes(comment.on);
      if (!request || !concerned) continue;
      strays.delete(command);
      last = await tryAdvance(task, last ? await listOwnItems(repository) : own, { request, at: comment.createdAt });
      if (last.outcome.state !== 'waiting') await reply(command, refusalOf(last));
    }
    tended.push({ ...(last ?? (await tryAdvance(task, own))), task });
  }
  for (const command of strays) await reply(command, command.request === 'adopt-2026' ? notOnV2 : usage);
  return tended;
}

function numbersOf(migration: Migration, { own, openPulls }: Findings): number[] {
  return [
    ...own.filter(({ marker }) => marker.migration === migration.id),
    // Its marker may have been edited away.
    ...openPulls.filter(({ headBranch, fromFork }) => headBranch === branchOf(migration) && !fromFork),
  ].map(({ number }) => number);
}

/** One migration's failure does not hold up the others. */
async function tryAdvance(task: Task, own: readonly OwnItem[], asked?: Asked): Promise<Advanced> {
  try {
    return await advance(task, own, asked);
  } catch (error) {
    if (endsVisit(error) || task.signal?.aborted) throw error;
    const failure = { state: 'failed', detail: messageOf(error) } as const;
    return { outcome: { id: task.migration.id, ...failure }, decision: { action: 'leave', ...failure } };
  }
}

function refusalOf({ decision }: Advanced): string | undefined {
  if (decision.action === 'freeze') return frozenRefusal;
  if (decision.action !== 'leave') return undefined;
  return decision.detail ?? 'The default branch does not need this migration.';
}
