import { recentCommits } from '../../github/commits.js';
import type { Task } from './task.js';

const conventionalSubject = /^[a-z]+(\(.+\))?!?: \S/;
const sampleSize = 20;

/** The commit's subject and the pull request's title, in the repository's own style. */
export async function titleOf({ repository, base, config, migration }: Task): Promise<string> {
  let conventional = config.commitStyle === 'conventional';
  if (config.commitStyle === 'auto') {
    const commits = (await recentCommits(repository, base, sampleSize)).filter(({ parents }) => parents.length < 2);
    const subjects = commits.map(({ message }) => message.split('\n', 1).join());
    conventional = subjects.filter((subject) => conventionalSubject.test(subject)).length * 2 > subjects.length;
  }
  return `${conventional ? 'chore(deps): migrate' : 'Migrate'} ${migration.title}`;
}

export function issueTitleOf({ migration }: Task): string {
  return `Cannot migrate ${migration.title} automatically`;
}

const obsoleteSuffix = ' (no longer needed)';

export function withObsoleteMark(title: string): string {
  return withoutObsoleteMark(title) + obsoleteSuffix;
}

export function withoutObsoleteMark(title: string): string {
  return title.replace(obsoleteSuffix, '');
}
