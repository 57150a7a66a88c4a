import type { Access } from '../../../github/access.js';
import { ensureIssue } from '../../../github/issues.js';
import { getRepository } from '../../../github/repositories.js';
import { UserError } from '../../../user-error.js';
import type { Outcome } from '../../outcome.js';
import { listOwnItems } from '../../pull-request/state.js';
import { dashboardBody } from './markdown.js';

const title = 'SDK migration dashboard';

/** Edits the one dashboard issue in place and returns its address. One that a person closed stays closed. */
export async function ensureDashboard(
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
  const body = dashboardBody(outcomes, repository.visibility);
  const issue = (await listOwnItems(repository)).find(({ marker }) => marker.kind === 'dashboard');
  return (await ensureIssue(repository, issue, title, { body })).url;
}
