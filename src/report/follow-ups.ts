import type { RuleInfo } from '../../transforms/kit/migration.js';
import { groupBy } from '../group-by.js';
import type { FollowUp } from './report.js';

/** How pressing a follow-up is, most pressing first. */
const URGENCIES = ['blocker', 'security', 'check', 'info'] as const;
export type Urgency = (typeof URGENCIES)[number];

/** Follow-ups of one rule that say the same thing in different places. */
export interface FollowUpGroup {
  readonly urgency: Urgency;
  readonly rule: string;
  readonly message: string;
  readonly places: readonly FollowUp[];
}

export function urgencyOf({ severity, security }: FollowUp): Urgency {
  return security && severity !== 'blocker' ? 'security' : severity;
}

/** Whether it asks something of a person. */
export const isPressing = (followUp: FollowUp): boolean => urgencyOf(followUp) !== 'info';

/** The rules of the pressing follow-ups, as plain data. */
export function rulesBehind(followUps: readonly FollowUp[], rules: readonly RuleInfo[]): RuleInfo[] {
  const ids = new Set(followUps.filter(isPressing).map(({ rule }) => rule));
  return rules.flatMap(({ id, title, why, before, after }) =>
    ids.delete(id) ? { id, title, why, before, after } : [],
  );
}

/** Most pressing first, then by file and line. */
export function byUrgency(followUps: readonly FollowUp[]): FollowUp[] {
  const rank = (followUp: FollowUp): number => URGENCIES.indexOf(urgencyOf(followUp));
  const byFile = (a: FollowUp, b: FollowUp): number => Number(a.file > b.file) - Number(a.file < b.file);
  return followUps.toSorted((a, b) => rank(a) - rank(b) || byFile(a, b) || a.line - b.line);
}

/** Most pressing first, with the groups of one rule next to each other. */
export function groupFollowUps(followUps: readonly FollowUp[]): FollowUpGroup[] {
  const byRule = groupBy(byUrgency(followUps), (followUp) => `${urgencyOf(followUp)} ${followUp.rule}`);
  return byRule
    .flatMap((ofRule) => groupBy(ofRule, ({ message }) => message))
    .map((places) => ({ urgency: urgencyOf(places[0]), rule: places[0].rule, message: places[0].message, places }));
}
