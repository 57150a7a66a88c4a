import { groupBy } from '../group-by.js';
import { type FollowUpGroup, groupFollowUps, type Urgency } from './follow-ups.js';
import { code, link, message } from './markdown.js';
import { shortened } from './plain-text.js';
import type { FollowUp } from './report.js';

export interface ChecklistOptions {
  /** The address of a line at the pull request's head. */
  link(file: string, line: number): string;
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

/** Open pull requests hold these markers, so every later release must read them. */
const TICKED_ITEM = /^\s*[-*] \[[xX]\] .*<!-- sdkshift:follow-up:v1 (\w+) -->\s*$/gm;

const ITEM = /^ *[-*] \[[ xX]\] .*<!-- sdkshift:follow-up:v1 (\w+) -->/gm;
const ITEM_PARTS = /^( *[-*] )\[.\] (.*?`\]\(\S+#L\d+\))( \(fixed\))?(.*)/;

/** The fingerprints of the follow-ups that are ticked in a body that we wrote. */
export function tickedFingerprints(body: string): Set<string> {
  return new Set(Array.from(body.matchAll(TICKED_ITEM), (match) => match[1] ?? ''));
}

/** How many follow-ups of one urgency a person has ticked in a body that we wrote. Those that are fixed do not count. */
export function countTicked(body: string, urgency: Urgency): number {
  const lines = body
    .split(/^### /m)
    .filter((section) => section.startsWith(HEADINGS[urgency]))
    .flatMap((section) => section.split(/\r?\n/))
    .filter((line) => !ITEM_PARTS.exec(line)?.[3]);
  return tickedFingerprints(lines.join('\n')).size;
}

/** The fingerprints that a body lists, and those of them that are more than good to know. */
export function listedFingerprints(body: string): { readonly all: string[]; readonly pressing: string[] } {
  const within = (text: string): string[] => Array.from(text.matchAll(ITEM), (match) => match[1] ?? '');
  return { all: within(body), pressing: within(body.split(`\n### ${HEADINGS.info}`)[0] ?? '') };
}

/** Ticks the items of a body that are fixed, and unticks those that no longer are. People's own ticks stay. */
export function withFixedItems(body: string, fixed: ReadonlySet<string>): string {
  return body.replace(ITEM, (line, fingerprint) => {
    const [, bullet, place, wasFixed, rest] = ITEM_PARTS.exec(line) ?? [];
    if (place === undefined) return line;
    if (fixed.has(fingerprint)) return `${bullet}[x] ${place} (fixed)${rest}`;
    return wasFixed ? `${bullet}[ ] ${place}${rest}` : line;
  });
}

/** One Markdown section for each urgency. A message that repeats is given once, above its places. */
export function checklist(followUps: readonly FollowUp[], options: ChecklistOptions): string[] {
  return groupBy(groupFollowUps(followUps), ({ urgency }) => urgency).map((groups) =>
    [`### ${HEADINGS[groups[0].urgency]}`, '', ...groups.flatMap((group) => groupLines(group, options))].join('\n'),
  );
}

function groupLines(group: FollowUpGroup, options: ChecklistOptions): string[] {
  const advice = `${message(shortened(group.message, MESSAGE_LENGTH))} <sub>${code(group.rule)}</sub>`;
  if (group.places.length === 1) return group.places.map((place) => item(place, `: ${advice}`, options));
  return [
    `- **${group.places.length} places**: ${advice}`,
    ...group.places.map((place) => `  ${item(place, '', options)}`),
  ];
}

function item(followUp: FollowUp, advice: string, options: ChecklistOptions): string {
  const { file, line, fingerprint } = followUp;
  const fixed = options.fixed?.has(fingerprint);
  const box = fixed || options.ticked?.has(fingerprint) ? '[x]' : '[ ]';
  const place = link(code(`${file}:${line}`), options.link(file, line));
  return `- ${box} ${place}${fixed ? ' (fixed)' : ''}${advice} <!-- sdkshift:follow-up:v1 ${fingerprint} -->`;
}
