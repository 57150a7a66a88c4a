import { afterEach, expect, it, vi } from 'vitest';
import { CannotInstall } from '../../src/packages/npm/install/cannot-install.js';
import { rejectionIn } from '../../src/packages/npm/install/failure.js';
import { readOperatorSettings } from '../../src/packages/npm/install/operator-settings.js';
import { PassingFault } from '../../src/user-error.js';
import { withoutPrivate } from '../../src/verify/without-private.js';
import { treeOf } from './tree.js';

afterEach(() => vi.unstubAllEnvs());

function operator() {
  vi.stubEnv('npm_config_registry', 'https://deploy:hunter2%21@npm.corp.example/team-a/');
  return readOperatorSettings();
}
const judge = (output: string, more = {}) =>
  rejectionIn(
    { operator: operator(), home: '/scratch' },
    { ok: false, output, ...more },
    { refused: new Set(), unanswered: new Map() },
    '{"dependencies":{"@corp/ui":"^1","left":"^503"}}',
  );

it.each([
  'npm error code E429',
  'npm error code EIDLETIMEOUT',
  ' ERR_PNPM_FETCH_503  GET https://npm.corp.example/a: Service Unavailable - 503',
  'error Error: https://npm.corp.example/a: ESOCKETTIMEDOUT',
  '➤ YN0035: │   Response Code: 429 (Too Many Requests)',
  'error: GET https://npm.corp.example/a - 502',
])('takes this for a passing fault: %s', (output) => {
  expect(() => judge(output)).toThrow(PassingFault);
});

it('takes a timeout, and a success without an optional package, for passing faults', () => {
  expect(() => judge('', { timedOut: true, stopped: 'took too long' })).toThrow(PassingFault);
  const request = 'npm http fetch GET https://npm.corp.example/a attempt';
  expect(() => judge(`${request} 3 failed with ECONNRESET`, { ok: true })).toThrow(PassingFault);
  expect(() => judge('warn: GET https://npm.corp.example/a - 503', { ok: true })).toThrow(PassingFault);
  expect(judge(`${request} 1 failed with ECONNRESET`, { ok: true })).toBeUndefined();
});

it('takes a refused login and a missing version for lasting ones', () => {
  expect(() => judge('npm error code E401')).toThrow(CannotInstall);
  expect(judge('npm error notarget No matching version found for left@^503.')).toContain('left@^503');
});

it("quotes nothing of the operator's registry that the repository does not name", () => {
  const output = [
    'npm error 404 Not Found - GET https://npm.corp.example/team-a/@corp%2fmerger - ask the platform team',
    "npm error 404 '@corp/merger@^1' and payroll@2.0.0, for @corp/ui@1.0.0, are not at npm.corp.example with hunter2!",
  ];
  expect(judge(output.join('\n'))).toBe(
    "`404 Not Found - GET <registry>/<package> 404 '<package>@^1' and <package>@2.0.0, for @corp/ui@1.0.0, are not at <registry> with ***`",
  );
});

it("keeps a login out of the registry's address, and both out of a script's output", () => {
  expect(operator().registry).toBe('https://npm.corp.example/team-a/');
  const quoted = withoutPrivate(treeOf({ 'package.json': { dependencies: { left: '^1' } } }));
  expect(quoted(`node_modules/left/a.js node_modules/payroll/b.js ${btoa('deploy:hunter2!')}`)).toBe(
    'node_modules/left/a.js node_modules/<package>/b.js ***',
  );
});
