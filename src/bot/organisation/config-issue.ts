import type { ConfigError } from '../../config/error.js';
import { code, message } from '../../report/markdown.js';
import { shortened } from '../../report/plain-text.js';
import { editIssue, ensureIssue } from '../body/edit.js';
import { ownText } from '../body/split.js';
import type { OwnItem } from '../own-items.js';
import { markerText, withMarker } from '../pull-request/marker.js';
import type { Visit } from '../visit.js';

const title = 'Fix the sdkshift configuration';
const maxProblems = 20;

/** Keeps one issue open while the config is invalid, and closes it when there is no `error`. */
export async function ensureConfigIssue(visit: Visit, own: readonly OwnItem[], error?: ConfigError): Promise<void> {
  const { repository } = visit;
  if (visit.mode !== 'write' || !repository.hasIssues) return;
  const issue = own.find(({ marker }) => marker.kind === 'config');
  if (!error) {
    if (issue?.state !== 'open') return;
    await editIssue(visit, issue, ({ own }) => ({
      body: withMarker(own, { kind: 'config', closed: 'obsolete' }),
      state: 'closed',
    }));
    return;
  }

  const problems = error.problems.slice(0, maxProblems).map(({ line, key, message: fault }) => {
    return `- Line ${line}: ${key ? `${code(shortened(key, 200))} ` : ''}${message(shortened(fault, 500))}`;
  });
  const body = [
    `${code(error.source)} is invalid. sdkshift changes nothing where it applies until it is fixed, and then closes this issue.`,
    problems.join('\n'),
    markerText({ kind: 'config' }),
  ].join('\n\n');
  // One that a person closed stays closed until the problems change.
  if (issue && ownText(issue.body) === body) return;
  await ensureIssue(visit, issue, { title, state: 'open' }, () => body);
}
