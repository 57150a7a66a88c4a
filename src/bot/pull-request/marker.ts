import { createHash } from 'node:crypto';
import * as z from 'zod';
import { ROW_RESULTS } from '../../report/evidence.js';

const evidenceSchema = z.object({
  open: z.object({ blocker: z.number(), security: z.number(), check: z.number() }),
  checks: z.record(z.string(), z.enum(ROW_RESULTS)),
});

const providedSchema = z.record(z.string(), z.object({ specifier: z.string(), path: z.string() }));

const librarySchema = z.object({
  migration: z.string(),
  manifest: z.string(),
  name: z.string(),
  release: z
    .object({
      version: z.string().regex(/^\d+\.\d+\.\d+$/),
      peers: z.record(z.string(), z.string()),
      requires: z.array(z.string()),
      skipsMajor: z.boolean(),
      provides: providedSchema.optional(),
    })
    .optional(),
});

/**
 * Our state, hidden at the end of a pull request or issue. Bodies outlive releases: add optional fields only, and
 * raise the version for anything that an older release would misread.
 */
const markerSchema = z.looseObject({
  kind: z.enum(['pull', 'blocked', 'config', 'dashboard']),
  migration: z.string().optional(),
  /** A digest of the base commit, our version and the config. While it holds, nothing needs a clone. */
  inputs: z.string().optional(),
  /** A digest of the changes and follow-ups. */
  result: z.string().optional(),
  base: z.string().optional(),
  /** The commit that the body describes. */
  head: z.string().optional(),
  verdict: z.enum(['ready', 'review', 'needs-work', 'blocked']).optional(),
  /** Counts by rule. */
  blockers: z.record(z.string(), z.number()).optional(),
  /** What the verdict rests on, but for ticks and their CI. Where it is missing or damaged, it is worked out again. */
  evidence: evidenceSchema.optional().catch(undefined),
  /** Whether we last wanted a draft. A person's own choice stands until this changes. */
  draft: z.boolean().optional(),
  /** The footer is to say what can be done afterwards, unless the pull request needs work. */
  afterwards: z.boolean().optional(),
  /** We have switched auto-merge on. If it is off now, that was a person's choice. */
  automerge: z.boolean().optional(),
  /** What GitHub said when it would not switch it on at this head. */
  automergeRefusal: z.object({ head: z.string(), said: z.string() }).optional().catch(undefined),
  /** For a branch that a person has taken over: what came of merging this head into this commit of its base. */
  against: z
    .object({ base: z.string(), head: z.string(), conflicts: z.array(z.string()), unmigrated: z.array(z.string()) })
    .optional()
    .catch(undefined),
  /** It is merged, and the default branch has been found free of old code since. */
  finished: z.boolean().optional(),
  /** Labels, assignees and reviewers are still to be set. */
  unassigned: z.boolean().optional(),
  /** We have said that the branch is a person's now. */
  frozen: z.boolean().optional(),
  /** The person's commit that the follow-ups were last run out for. */
  rechecked: z.string().optional(),
  /** Why we closed it. A close without this is a person's. */
  closed: z.enum(['obsolete', 'ignored']).optional(),
  /** With `closed: 'ignored'`, the day on which we open it again. */
  snoozed: z.iso.date().optional().catch(undefined),
  /** The organisation's own packages that it raises. */
  libraries: z.array(librarySchema).optional().catch(undefined),
  /** By published package, the SDK's objects that it hands out. */
  provides: z.record(z.string(), providedSchema).optional().catch(undefined),
  /** What GitHub said when it refused our branch. `inputs` then also covers the branch's name and rules. */
  refusal: z.string().optional(),
  /** The earlier issue that says the same. */
  twinOf: z.number().optional(),
  /** Those whom CODEOWNERS names for the changed files. */
  owners: z.array(z.string()).optional(),
  /** The changed files that we may not write. */
  withheld: z.array(z.string()).optional(),
  /** A digest of the body that this one was written to replace. */
  replaced: z.string().optional(),
  /** A signature of each line that we wrote. All others are someone else's. */
  lines: z
    .string()
    .regex(/^(?:[0-9a-z]{7,10}(?: +|$))*$/)
    .optional(),
});

export type Marker = z.infer<typeof markerSchema>;

const version = 1;
// Repository text never starts a line of a body, and the last marker wins, so a file's name cannot forge one.
const markerLine = /^<!-- sdkshift:v(\d+) (\{[^>\n]*\}) -->/gm;
/** Someone has typed in front of it. The only line of ours that ends in a repository's own text is a quotation. */
const markerAfterWords = /<!-- sdkshift:v(\d+) (\{[^>\n]*\}) -->(?=\r?$)(?<!^>.*)/gm;

function lastMarker(body: string): RegExpExecArray | undefined {
  return [...body.matchAll(markerLine)].at(-1) ?? [...body.matchAll(markerAfterWords)].at(-1);
}

/** Undefined when the body has none, or a damaged one. */
export function readMarker(body: string): Marker | undefined {
  try {
    return markerSchema.parse(JSON.parse(lastMarker(body)?.[2] ?? ''));
  } catch {
    return undefined;
  }
}

export function isFromNewerRelease(body: string): boolean {
  return Number(lastMarker(body)?.[1]) > version;
}

export function markerText(marker: Marker): string {
  const json = JSON.stringify(markerSchema.parse(marker));
  return `<!-- sdkshift:v${version} ${json.replaceAll('>', '\\u003e')} -->`;
}

/** What comes before the marker, and what people and other bots have added after it. */
export function splitAtMarker(body: string): { readonly before: string; readonly after: string } {
  const found = lastMarker(body);
  if (!found) return { before: `${body}\n\n`, after: '' };
  return { before: body.slice(0, found.index), after: body.slice(found.index + found[0].length) };
}

export function withMarker(body: string, marker: Marker): string {
  const { before, after } = splitAtMarker(body);
  return before + markerText(marker) + after;
}

/** A short name for plain data, for telling whether it has changed. */
export function digest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);
}
