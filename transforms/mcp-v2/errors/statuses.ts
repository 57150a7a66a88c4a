import { type FieldRead, isSameValue, readBehind, readsOf } from '../../kit/js/analysis/bindings.js';
import { comparedWith } from '../../kit/js/analysis/comparisons.js';
import { isMember, isRepeatable, type Node } from '../../kit/js/syntax/nodes.js';
import { perFile, perProject } from '../../kit/js/syntax/source-file.js';
import { isCaughtFromSdk } from './caught.js';
import { classesOf, guardsOn } from './guards.js';
import { escapingCodes } from './reliance.js';

const namesHttpClient = perProject(({ files }) =>
  files.some(({ text }) => text.includes('StreamableHTTPClientTransport')),
);

/** Caught from the SDK, with no class test on the way. */
export const isUnguardedSdkError = (subject: Node): boolean =>
  guardsOn(subject).length === 0 && !classesOf(subject).has('StreamableHTTPError') && isCaughtFromSdk(subject);

/** The reads of `code` that may give an HTTP status: those compared with that `status`, and those passed on. */
export const statusReads = perFile((file): (FieldRead & { status?: number })[] => {
  const reads = readsOf(file, 'code');
  if (reads.length === 0 || !namesHttpClient(file.project)) return [];
  const compared = file
    .find('NumericLiteral')
    .filter(({ value }) => value >= 400 && value < 600)
    .flatMap((number) =>
      comparedWith(number)
        .flatMap((other) => readBehind(other, 'code') ?? [])
        .map((read) => ({ ...read, status: number.value })),
    );
  const passedOn = reads.filter(
    ({ node, owner }) => isMember(node) && isRepeatable(owner) && escapingCodes(file.project).includes(node),
  );
  const readsStatus = (owner: Node): boolean => readsOf(file, 'status').some((read) => isSameValue(read.owner, owner));
  return [...compared, ...passedOn].filter(({ owner }) => isUnguardedSdkError(owner) && !readsStatus(owner));
});
