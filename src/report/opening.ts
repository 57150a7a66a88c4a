import type { Migration } from '../../transforms/kit/migration.js';
import { message } from './markdown.js';
import type { Verdict } from './verdict.js';

/** What the opening of a body says beside the verdict. None of it needs a migration run. */
export interface Occasion extends Pick<Migration, 'why' | 'fixesEnd'> {
  /** These are days, as YYYY-MM-DD. */
  readonly today: string;
  readonly deadline?: string;
  /** From the config, so it stays text. */
  readonly note?: string;
  /** Markdown, in the place of what the verdict alone would ask for. */
  readonly toDo?: string;
}

const ICONS: Record<Verdict['state'], string> = { ready: '✅', review: '🟡', 'needs-work': '⛔', blocked: '⛔' };
const TO_DO: Record<Verdict['state'], string> = {
  ready: 'Merge it.',
  review: 'Look at what the verdict names, tick each follow-up that is fine, and merge.',
  'needs-work': 'Push fixes to this branch. Each push is checked, and what it mends is ticked.',
  blocked: 'Resolve the follow-ups below on the default branch. A pull request then follows by itself.',
};

/** Open pull requests hold these lines, so every later release must find them. */
const VERDICT_LINE = /^(?:✅|🟡|⛔) \*\*.*/u;
const WHAT = '- **What:** ';
const TAG = '<!-- sdkshift:opening -->';

export function verdictLine({ state, headline, summary }: Verdict): string {
  return `${ICONS[state]} **${headline}.** ${summary}`;
}

export const whatLine = (sentences: string): string => WHAT + sentences;

export function occasionLines(state: Verdict['state'], occasion: Occasion): string[] {
  const { why, note, toDo = TO_DO[state] } = occasion;
  const lines = { Why: why, 'By when': byWhen(occasion), 'To do': toDo, Note: note?.trim() && message(note) };
  return Object.entries(lines).flatMap(([label, text]) => (text ? `- **${label}:** ${text} ${TAG}` : []));
}

function byWhen({ today, deadline, fixesEnd }: Occasion): string {
  const sentences: string[] = [];
  if (deadline) sentences.push(today > deadline ? `This was due on ${deadline}.` : `This is due on ${deadline}.`);
  if (fixesEnd) {
    const { of, on } = fixesEnd;
    sentences.push(
      today > on ? `The fixes promised for ${of} ended on ${on}.` : `Fixes for ${of} are promised until ${on}.`,
    );
  }
  return sentences.join(' ');
}

/** A body that we wrote, with its opening up to date. Given only a state, it leaves the verdict's line as it is. */
export function withOpening(body: string, state: Verdict | Verdict['state'], occasion: Occasion): string {
  const lines = body.split('\n').filter((line) => !line.endsWith(TAG));
  const found = lines.findIndex((line) => VERDICT_LINE.test(line));
  if (typeof state === 'object') lines.splice(Math.max(found, 0), found < 0 ? 0 : 1, verdictLine(state));
  const fresh = occasionLines(typeof state === 'object' ? state.state : state, occasion);
  const what = lines.findIndex((line) => line.startsWith(WHAT));
  if (what >= 0) return lines.toSpliced(what + 1, 0, ...fresh).join('\n');
  const end = Math.max(found, 0) + 1;
  return [lines.slice(0, end).join('\n'), fresh.join('\n'), lines.slice(end).join('\n').trimStart()].join('\n\n');
}
