import type { Project } from '../../kit/js/project/project.js';
import { perProject } from '../../kit/js/syntax/source-file.js';
import { isTestFile } from '../../kit/migration.js';

// Code that writes its own JSON-RPC need not import the SDK, so only its text is known.

const callers = perProject(({ tree }) =>
  tree.paths
    .filter((path) => isTestFile(path) || (/\.[cm]?[jt]sx?$/.test(path) && !tree.locked(path)))
    .map((path) => ({ isTest: isTestFile(path), text: tree.read(path) ?? '' }))
    .filter(({ text }) => text.includes('tools/call')),
);

/** A program that sends a call, which is not one that only compares a method with that name, and reads error codes. */
const SIGNS = [/(?:\bmethod['"]?:|[(,])\s*['"]tools\/call['"]\s*,/, /\bjsonrpc\b/, /\berror\??\.code\b/];

/** Whether such code may tell two refusals apart: a test that has `expected`, or a program with those signs. */
export const hasRawCaller = (project: Project, expected: RegExp): boolean =>
  callers(project).some(({ isTest, text }) => (isTest ? [expected] : SIGNS).every((sign) => sign.test(text)));
