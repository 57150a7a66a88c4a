import type { Access } from '../../../github/access.js';
import { getRepository } from '../../../github/repositories.js';
import { UserError } from '../../../user-error.js';
import { ensureIssue } from '../../body/edit.js';
import type { Outcome } from '../../outcome.js';
import { mendOwnItems } from '../../own-items.js';
import type { Bot } from '../../visit.js';
import { dashboardBody, issueEnding } from './markdown.js';

const title = 'SDK migration dashboard';

/** Edits the one dashboard issue in place and returns its address. One that a person closed stays closed. */
export async function ensureDashboard(
  bot: Bot,
  access: Access,
  owner: string,
  name: string,
  outcomes: readonly Outcome[],
): Promise<string> {
  const repository = await getRepository(access, owner, name);
  if (!repository?.hasIssues || repository.archived) {
    const cause = repository ? 'takes no issues' : 'does not exist or is out of reach';
    throw new UserError(`The dashboard's repository ${owner}/${name} ${cause}. Mend that, or change \`dashboard\`.`);
  }
  const visit = { bot, repository, mode: 'write' as const };
  const issue = (await mendOwnItems(visit)).find(({ marker }) => marker.kind === 'dashboard');
  const describe = (_: string, room: number): string =>
    dashboardBody(outcomes, repository.visibility, issueEnding, room);
  return (await ensureIssue(visit, issue, { title }, describe)).url;
}
