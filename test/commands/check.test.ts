import { resolve } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { packageJson } from '../migrate/demo-migration.js';
import { folder, repository } from '../migrate/folders.js';

const check = (cwd, ...args) =>
  execa('node', [resolve('dist/cli.js'), 'check', ...args], { cwd, reject: false, env: { FORCE_COLOR: '0' } });
const old = "export type { Tool } from '@modelcontextprotocol/sdk/types.js';\n";
const moved = packageJson({ '@modelcontextprotocol/server': '^2.6.0' });

test('prints a blocker as text, JSON and SARIF, and exits 1', async () => {
  const dir = repository({ 'app/package.json': moved, 'app/my tool.ts': old });
  const [text, json, sarif] = await Promise.all(
    [[], ['--json'], ['--sarif']].map((flags) => check(dir, 'app', ...flags)),
  );
  expect([text.exitCode, json.exitCode, sarif.exitCode]).toEqual([1, 1, 1]);
  expect(text.stdout).toMatch(
    /my tool\.ts:1.*\+export type \{ Tool \} from '@modelcontextprotocol\/server'.*1 blocker/s,
  );

  const [finding] = JSON.parse(json.stdout).findings;
  expect(finding).toMatchObject({
    rule: 'mcp-v2/old-sdk',
    file: 'my tool.ts',
    suggestion: { startLine: 1, endLine: 1 },
  });
  expect(JSON.parse(sarif.stdout).runs).toMatchObject([
    {
      tool: { driver: { rules: [{ id: finding.rule }] } },
      results: [
        {
          level: 'error',
          locations: [
            { physicalLocation: { artifactLocation: { uri: 'app/my%20tool.ts' }, region: { startLine: 1 } } },
          ],
          partialFingerprints: { primaryLocationLineHash: finding.fingerprint, 'sdkshift/v1': finding.fingerprint },
        },
      ],
    },
  ]);
});

test.each([
  [{ 'package.json': packageJson({ '@modelcontextprotocol/sdk': '^1.25.0' }) }, 0, 'Nothing to check'],
  [{ 'package.json': moved, '.github/sdkshift.yml': 'ignoreRules: [mcp-v2/old-sdk]' }, 0, 'No findings'],
  [{ 'package.json': moved.slice(0, -3) }, 1, 'package.json does not parse'],
])('says what it did with %j', async (files, exitCode, words) => {
  const result = await check(folder({ ...files, 'a.ts': old }));
  expect(result.stdout + result.stderr).toContain(words);
  expect(result.exitCode).toBe(exitCode);
});
