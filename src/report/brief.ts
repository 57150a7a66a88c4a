import type { RuleInfo } from '../../transforms/kit/migration.js';
import { groupBy } from '../group-by.js';
import { evidenceOf, openFollowUps, type Progress } from './evidence.js';
import { type FollowUpGroup, groupFollowUps, isPressing } from './follow-ups.js';
import { asCode, counted, indented, oneLine, paragraphs, shortened } from './plain-text.js';
import type { FollowUp, Report } from './report.js';

/** Where the work is, and what tells that it is done. */
export interface HandOff {
  /** The commit that was migrated. Absent outside git. */
  readonly base?: string;
  /** A sentence on how to get the code, where the reader may not have it. */
  readonly checkout?: string;
}

const PLACES_WITH_CODE = 5;
const MESSAGE_LENGTH = 3000;
/** What a code block on GitHub shows without scrolling. */
const WIDTH = 100;

const hasChanges = ({ migrations }: Report): boolean => migrations.some(({ changedFiles }) => changedFiles.length > 0);
const only = ({ migrations }: Report): string =>
  migrations.length > 0 ? `--only ${migrations.map(({ id }) => id).join(',')}` : '';

/** The one command that says what is left. With `--brief`, it prints the brief. */
export function doneCommand(report: Report, { base }: HandOff): string {
  if (!base) return `sdkshift ${hasChanges(report) ? 'check' : 'migrate --allow-dirty'} ${only(report)}`;
  // A name goes into a command only if no shell can make anything of it.
  const raised = report.migrations
    .flatMap(({ libraries = [] }) => libraries)
    .filter((each) => /^[@\w][\w@/.-]*$/.test(each));
  const library = raised.length > 0 ? ` --library ${raised.join(',')}` : '';
  return `sdkshift check ${hasChanges(report) ? '' : '--fix '}--base ${base.slice(0, 12)} ${only(report)}${library}`;
}

/**
 * All that is left to do, for someone who has the repository and nothing else. Undefined when nothing is. It is plain
 * text in which no text of the repository starts a line. Past `room`, the least pressing items are counted.
 */
export function brief(
  report: Report,
  handOff: HandOff,
  progress: Progress = {},
  room = Number.POSITIVE_INFINITY,
): string | undefined {
  const groups = groupFollowUps(openFollowUps(report, progress).filter(isPressing));
  const items = groupBy(groups, ({ urgency, rule }) => `${urgency} ${rule}`).map((ofRule, index) =>
    paragraphs(
      item(
        index + 1,
        ofRule,
        report.rules?.find(({ id }) => id === ofRule[0].rule),
      ),
    ),
  );
  const checks = hasChanges(report) ? unprovenChecks(report) : [];
  if (items.length === 0 && !report.verification.some(({ status }) => status === 'failed')) return undefined;

  const opening = paragraphs(situation(report, handOff));
  const closing = paragraphs([...checks, ...instructions(report, handOff)]);
  let left = room - opening.length - closing.length;
  const count = items.findIndex(({ length }) => {
    left -= length + 1;
    return left < 0;
  });
  const command = `${doneCommand(report, handOff)} --brief`;
  const more = `${counted(items.length - count, 'more item')} did not fit here. This prints them all: \`${command}\`\n`;
  return [opening, ...(count < 0 ? items : [...items.slice(0, count), more]), closing].join('\n');
}

/** Breaks between words, and never inside code. Later lines hang, so that none starts with the repository's text. */
function wrapped(text: string, hang = '  '): string[] {
  const lines: string[] = [];
  for (const word of text.match(/(?:`[^`]*`|\S)+/g) ?? []) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < WIDTH) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(last === undefined ? word : hang + word);
  }
  return lines;
}

function situation(report: Report, { base, checkout }: HandOff): string[][] {
  const titles = new Intl.ListFormat('en-GB').format(report.migrations.map(({ title }) => title));
  const shown = base ? ` \`git diff ${base.slice(0, 12)}\` shows them.` : '';
  const state = hasChanges(report)
    ? `The migration tool sdkshift has made the changes that it could.${shown} The items below are left.`
    : 'The migration tool sdkshift can change nothing here yet. The items below are what stops it, and what it would leave to do.';
  return [[`# Finish migrating ${titles}`], wrapped(`${checkout ?? ''} ${state}`, '')];
}

function item(number: number, groups: readonly [FollowUpGroup, ...FollowUpGroup[]], rule?: RuleInfo): string[][] {
  const [{ urgency, rule: id }] = groups;
  const example = (heading: string, source = ''): string[] =>
    indented(
      heading,
      source
        ? source
            .trimEnd()
            .split('\n')
            .map((line) => `  ${line}`)
        : [],
    );
  return [
    [`## ${number}. ${urgency === 'blocker' ? 'Fix' : 'Check'}: ${rule?.title ?? id}`],
    wrapped(`Rule ${id}. ${rule?.why ?? ''}`),
    [...example('An example, before:', rule?.before), ...example('and after:', rule?.after)],
    ...groups.flatMap(({ message, places }) => [
      wrapped(`To do: ${oneLine(shortened(message, MESSAGE_LENGTH))}`),
      ...places.slice(0, PLACES_WITH_CODE).map((place) => [where(place), ...numbered(place)]),
      places.slice(PLACES_WITH_CODE).map(where),
    ]),
  ];
}

const where = ({ file, line }: FollowUp): string => `At ${oneLine(file)}:${line}`;

function numbered({ code, line }: FollowUp): string[] {
  const { firstLine = 1, lines = [] } = code ?? {};
  const width = String(firstLine + lines.length).length;
  return lines.map((text, index) => {
    const number = firstLine + index;
    return `  ${number === line ? '>' : ' '} ${String(number).padStart(width)} | ${text}`.trimEnd();
  });
}

function unprovenChecks(report: Report): string[][] {
  const { checks } = evidenceOf(report);
  const said = { failed: 'fails', partial: 'passes only in part', 'not-run': 'did not run' };
  const lines = report.verification.flatMap(({ check, detail }) => {
    const result = checks[check];
    if (!result || result === 'passed' || result === 'not-applicable') return [];
    return wrapped(`- ${asCode(check)} ${said[result]}: ${oneLine(shortened(detail, MESSAGE_LENGTH))}`);
  });
  return lines.length > 0 ? [['## Checks that do not pass yet'], lines] : [];
}

function instructions(report: Report, handOff: HandOff): string[][] {
  const fix = hasChanges(report) ? `\`sdkshift check --fix ${only(report)}\`` : 'the command below';
  const ways = [
    "Install the dependencies with the repository's package manager. Where you change one, refresh the lockfile too.",
    'Keep what the code does, and change no more than the items ask. The helpers and options that the migration added keep the old behaviour, so leave them. Add no `any` and no suppression, and weaken no test.',
    `Where an item keeps code on the old SDK, resolve it and run ${fix}, which makes the rest of the changes.`,
    'Where a "Check" needs no change, or you have cured an item on some other line and it is still listed, put `// sdkshift-ignore RULE` and your reason above its line. In a pull request, a tick closes a "Check" too.',
    'Where a check cannot start the server or runs the wrong scripts, set `verify.command`, `verify.env` (placeholders, never secrets) or `verify.scripts` in `.github/sdkshift.yml`.',
  ];
  const done = handOff.base
    ? 'ends with "Ready to merge". Run it in the root of the repository. It runs the rules and every check on your files as they are, committed or not, in scratch copies, so it needs the package registry and may take minutes. What already failed before the migration does not count. It exits 1 while something is left to fix, and with `--brief` it prints this text anew.'
    : "reports no blocker, and the repository's own build, type check and tests pass.";
  return [
    ['## How to work'],
    ways.flatMap((way) => wrapped(`- ${way}`)),
    ['## Done when'],
    [`    ${doneCommand(report, handOff)}`],
    wrapped(done, ''),
  ];
}
