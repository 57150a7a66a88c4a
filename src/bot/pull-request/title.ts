import { recentSubjects } from '../../github/commits.js';
import type { Task } from './task.js';

const conventionalSubject = /^[a-z]+(\(.+\))?!?: \S/;
const sampleSize = 20;

/** The commit's subject and the pull request's title, in the repository's own style. */
export async function titleOf({ repository, base, config, migration }: Task): Promise<string> {
  let conventional = config.commitStyle === 'conventional';
  if (config.commitStyle === 'auto') {
    const subjects = await recentSubjects(repository, base, sampleSize);
    conventional = subjects.filter((subject) => conventionalSubject.test(subject)).length * 2 > subjects.length;
  }
  return `${conventional ? 'chore(deps): migrate' : 'Migrate'} ${migration.title}`;
}

const obsoleteSuffix = ' (no longer needed)';

export function withObsoleteMark(title: string): string {
  return withoutObsoleteMark(title) + obsoleteSuffix;
}

export function withoutObsoleteMark(title: string): string {
  return title.replace(obsoleteSuffix, '');
}
