import { groupBy } from '../group-by.js';
import { type FollowUpGroup, groupFollowUps, isPressing, type Urgency } from './follow-ups.js';
import { code, link, message, withoutMarkers } from './markdown.js';
import { shortened } from './plain-text.js';
import type { FollowUp } from './report.js';

export interface ChecklistOptions {
  /** The address of a line at the pull request's head, or for a follow-up that is fixed, where it was. */
  link(file: string, line: number, fixed?: boolean): string;
  /** The rules that the body explains further down. */
  readonly explained?: ReadonlySet<string>;
  /** Fingerprints that a person has ticked. */
  readonly ticked?: ReadonlySet<string>;
  /** Fingerprints that the code no longer shows. */
  readonly fixed?: ReadonlySet<string>;
}

const HEADINGS: Record<Urgency, string> = {
  blocker: 'Resolve before merging',
  security: 'Security',
  check: 'Check: behaviour may differ',
  info: 'Good to know',
};
const MESSAGE_LENGTH = 1500;
const PLACES_WITH_CODE = 10;

/** Open pull requests hold these markers, so every later release must read them. */
const TICKED_ITEM = /^\s*[-*] \[[xX]\] .*<!-- sdkshift:follow-up:v1 (\w+) -->\s*$/gm;

const ITEM = /^ *[-*] \[.*<!-- sdkshift:follow-up:v1 (\w+) -->/gm;
const PLACE = /^ *[-*] \[.\] .*?`\]\(\S+#L\d+\)( \(fixed\))?/;

/** The follow-ups that a person has ticked in a body that we wrote. The tick of one that is fixed is ours. */
export function tickedFingerprints(body: string): Set<string> {
  const ticked = [...body.matchAll(TICKED_ITEM)].filter(([line]) => !PLACE.exec(line.trimStart())?.[1]);
  return new Set(ticked.map((match) => match[1] ?? ''));
}

/** How many follow-ups of one urgency a person has ticked in a body that we wrote. */
export function countTicked(body: string, urgency: Urgency): number {
  const sections = body.split(/^### /m).filter((section) => section.startsWith(HEADINGS[urgency]));
  return tickedFingerprints(sections.join('\n')).size;
}

/** The fingerprints that a body lists, and those of them that are more than good to know. */
export function listedFingerprints(body: string): { readonly all: string[]; readonly pressing: string[] } {
  const within = (text: string): string[] => Array.from(text.matchAll(ITEM), (match) => match[1] ?? '');
  return { all: within(body), pressing: within(body.split(`\n### ${HEADINGS.info}`)[0] ?? '') };
}

/** One Markdown section for each urgency. A message that repeats is given once, above its places. */
export function checklist(followUps: readonly FollowUp[], options: ChecklistOptions): string[] {
  return groupBy(groupFollowUps(followUps), ({ urgency }) => urgency).map((groups) =>
    [`### ${HEADINGS[groups[0].urgency]}`, '', ...groups.flatMap((group) => groupLines(group, options))].join('\n'),
  );
}

/** What a link to a rule's explanation leads to. GitHub gives every id in a body this prefix. */
export const anchorOf = (rule: string): string => `user-content-${rule.replace(/\W/g, '-')}`;

function groupLines({ rule, places, message: text }: FollowUpGroup, options: ChecklistOptions): string[] {
  const label = options.explained?.has(rule) ? link(code(rule), `#${anchorOf(rule)}`) : code(rule);
  const advice = `${message(shortened(text, MESSAGE_LENGTH))} <sub>${label}</sub>`;
  if (places.length === 1) return places.flatMap((place) => item(place, `: ${advice}`, true, options));
  return [
    `- **${places.length} places**: ${advice}`,
    ...places.flatMap((place, index) => item(place, '', index < PLACES_WITH_CODE, options)).map((line) => `  ${line}`),
  ];
}

function item(followUp: FollowUp, advice: string, withCode: boolean, options: ChecklistOptions): string[] {
  const { file, line, fingerprint, severity, code: around } = followUp;
  const fixed = options.fixed?.has(fingerprint);
  // An empty box would count as an open task, and what is good to know asks for nothing.
  const empty = isPressing(followUp) ? '[ ] ' : '';
  const box = fixed || options.ticked?.has(fingerprint) ? '[x] ' : empty;
  const place = link(code(`${file}:${line}`), options.link(file, line, fixed));
  const now = withCode && severity === 'blocker' && !fixed && around?.lines[line - around.firstLine]?.trim();
  return [
    `- ${box}${place}${fixed ? ' (fixed)' : ''}${advice} <!-- sdkshift:follow-up:v1 ${fingerprint} -->`,
    ...(now ? [`  > ${code(withoutMarkers(now))}`] : []),
  ];
}
