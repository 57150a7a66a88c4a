import { createIssue, updateIssue } from '../../github/issues.js';
import { code, message } from '../../report/markdown.js';
import { shortened } from '../../report/plain-text.js';
import type { Visit } from '../bot.js';
import type { OwnItem } from '../life/observe.js';
import { isSameBody, markerText, withMarker } from '../marker.js';
import type { ConfigError } from './error.js';

const title = 'Fix the sdkshift configuration';
const maxProblems = 20;

/** Keeps one issue open while the config is invalid, and closes it when there is no `error`. */
export async function reportConfig(visit: Visit, own: readonly OwnItem[], error?: ConfigError): Promise<void> {
  const { repository } = visit;
  if (visit.mode !== 'write' || !repository.hasIssues) return;
  const issue = own.find(({ marker }) => marker.kind === 'config');
  if (!error) {
    if (issue?.state !== 'open') return;
    const body = withMarker(issue.body, { kind: 'config', closed: 'obsolete' });
    await updateIssue(repository, issue.number, { body, state: 'closed' });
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
  if (!issue) await createIssue(repository, title, body);
  else if (!isSameBody(issue.body, body)) await updateIssue(repository, issue.number, { body, state: 'open' });
}
