import { expect } from 'vitest';
import { mcpPhpV2 } from '../../../transforms/mcp-php-v2/index.js';
import { migrateFiles } from '../kit/fixture-runner.js';

/** A PHP file from a template that keeps its backslashes, without the indentation of the test. */
export function php(strings: TemplateStringsArray) {
  const text = strings.raw.join('').replace(/^\n/, '').trimEnd();
  return `<?php\n${text.replace(new RegExp(`^${/^ */.exec(text)?.[0]}`, 'gm'), '')}\n`;
}

export const manifest = (range = '^1.7') => `{ "require": { "logiscape/mcp-sdk-php": "${range}" } }\n`;

type Sources = string | Record<string, string>;
const filesOf = (sources: Sources) => (typeof sources === 'string' ? { 'app.php': sources } : sources);

/** The places marked `// <- rule` or `// <- rule, rule`. */
export function marked(files: Record<string, string>) {
  return Object.entries(files)
    .flatMap(([file, text]) =>
      text
        .split('\n')
        .flatMap((line, index) =>
          (/\/\/ <- ([\w, -]+)/.exec(line)?.[1]?.split(', ') ?? []).map(
            (rule) => `${file}:${index + 1} mcp-php-v2/${rule}`,
          ),
        ),
    )
    .sort();
}

export const places = (findings: readonly { file: string; line: number; rule: string }[]) =>
  findings.map(({ file, line, rule }) => `${file}:${line} ${rule}`).sort();

/**
 * Expects whole files to come out as `output`, with a follow-up on each marked line and on no other.
 * Their severities and messages are in `__snapshots__/`.
 * The same must hold with CRLF, a BOM and tabs. `discover-probe` comes with every `connect()`, so it counts only where marked.
 */
export async function expectMigration(input: Sources, output: Sources = input) {
  const styles = [
    (text: string) => text,
    (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n').replaceAll('    ', '\t')}`,
  ];
  const reports: string[][] = [];
  for (const style of styles) {
    const styled = (sources: Sources) =>
      Object.fromEntries(Object.entries(filesOf(sources)).map(([path, text]) => [path, style(text)]));
    const before = { 'composer.json': manifest(), ...styled(input) };
    const expected = { 'composer.json': manifest('^2.0'), ...styled(input), ...styled(output) };
    const { files, findings } = await migrateFiles(mcpPhpV2, new Map(Object.entries(before)));
    const wanted = marked(expected);
    const probes = wanted.some((place) => place.endsWith('discover-probe'));

    expect(Object.fromEntries(files)).toEqual(expected);
    expect(places(findings).filter((place) => probes || !place.endsWith('discover-probe'))).toEqual(wanted);
    expect((await migrateFiles(mcpPhpV2, files)).files).toEqual(files);
    reports.push(findings.map((found) => `${places([found])} ${found.severity}: ${found.message}`).sort());
  }
  expect(reports[1]).toEqual(reports[0]);
  if (reports[0]?.length) expect(reports[0]).toMatchSnapshot();
}
