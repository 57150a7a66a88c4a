import { counted, firstFew } from './plain-text.js';
import type { KeptPlan, PassedOverPlan } from './report.js';

const RULES_NAMED = 3;

/** Which plan was kept and why, in Markdown that also reads well in a terminal. It holds no text of the repository. */
export function planSentences({ id, does, only, passedOver }: KeptPlan): string {
  const reasons = only ? ['The config asks for it.'] : passedOver.map(whyNot);
  return `Plan \`${id}\` ${does}. ${reasons.join(' ') || 'No other plan would leave less to do.'}`;
}

function whyNot({ id, blockers, toCheck, rules, failedChecks }: PassedOverPlan): string {
  const listed = (names: readonly string[]): string =>
    firstFew(
      names.map((name) => `\`${name}\``),
      RULES_NAMED,
      ', ',
      ' and ',
    );
  if (blockers > 0) return `Plan \`${id}\` would leave ${counted(blockers, 'blocker')} (${listed(rules)}).`;
  if (failedChecks.length > 0) return `Plan \`${id}\` would fail ${listed(failedChecks)}.`;
  if (toCheck > 0) return `Plan \`${id}\` would leave ${counted(toCheck, 'follow-up')} to check (${listed(rules)}).`;
  return `Plan \`${id}\` could not be checked.`;
}
