// What each tool prints, cut down to the lines around those that are read. A failure is `[name, line]`.

const each = (failures, print) => failures.map(print).join('\n');

export const runners = {
  vitest: (failures, passed) => `
 RUN  v4.1.12 /repo
⎯⎯⎯⎯⎯⎯⎯ Failed Tests ${failures.length} ⎯⎯⎯⎯⎯⎯⎯
${each(failures, ([name, line]) => ` FAIL  a.test.js > notes > ${name}\nError: no ${name}\n ❯ a.test.js:${line}:12\n      ${line}|   run();\n\n⎯⎯⎯⎯[1/2]⎯`)}

      Tests  ${failures.length} failed | ${passed} passed (${failures.length + passed})
   Duration  2.25s`,

  jest: (failures, passed) => `FAIL a.test.js (5.1 s)
  ● Console

${each(failures, ([name, line]) => `  ● notes › ${name}\n\n    Error: no ${name}\n\n    > ${line} |   run();\n\n      at Object.x (a.test.js:${line}:29)\n`)}
Test Suites: 1 failed, 1 total
Tests:       ${failures.length} failed, ${passed} passed, ${failures.length + passed} total`,

  mocha: (failures, passed) => `
  notes
    1) listed
  ${passed} passing (10ms)
  ${failures.length} failing

${each(failures, ([name, line], at) => `  ${at + 1}) notes\n       ${name}:\n     Error: no ${name}\n      at Context.<anonymous> (a.test.js:${line}:29)\n`)}`,

  'bun test': (failures, passed) => `a.test.js:
(pass) notes > listed [0.05ms]
${each(failures, ([name, line]) => `${line} |   run();\n      ^\nError: no ${name}\n\n      at <anonymous> (/repo/a.test.js:${line}:27)\n(fail) notes > ${name} [1.${line}ms]`)}

 ${passed} pass
 ${failures.length} fail
Ran ${failures.length + passed} tests across 1 file. [136.00ms]`,

  'node --test': (failures, passed) => `TAP version 13
# Subtest: notes
${each(failures, ([name, line]) => `    # Subtest: ${name}\n    not ok 1 - ${name}\n      ---\n      location: '/repo/a.test.js:1:3'\n      error: 'Error: no ${name}'\n      code: 'ERR_TEST_FAILURE'\n      stack: |-\n        TestContext.<anonymous> (file:///repo/a.test.js:${line}:29)\n      ...`)}
not ok 1 - notes
  ---
  failureType: 'subtestsFailed'
  ...
# pass ${passed}
# fail ${failures.length}`,

  'node --test --test-reporter=spec': (failures, passed) => `ℹ pass ${passed}
ℹ fail ${failures.length}

✖ failing tests:

${each(failures, ([name, line]) => `test at a.test.js:1:3\n✖ ${name} (0.${line}ms)\n  Error: no ${name}\n      at TestContext.<anonymous> (/repo/a.test.js:${line}:29)\n`)}`,
};

export const checkers = {
  'tsc --noEmit': (failures) => each(failures, ([name, line]) => `a.js(${line},7): error TS2322: no ${name}`),

  'eslint .': (failures) => `
/repo/a.js
  1:1  warning  only a warning ${failures.length}  no-console
${each(failures, ([name, line]) => `  ${line}:5  error    no ${name}  no-unused-vars`)}

✖ ${failures.length + 1} problems (${failures.length} errors, 1 warning)`,

  'next lint': (failures) => `
./a.js
1:1  Warning: only a warning ${failures.length}  no-console
${each(failures, ([name, line]) => `${line}:5  Error: no ${name}  no-unused-vars`)}

info  - Need to disable some ESLint rules?`,

  oxlint: (failures) => `
  ⚠ eslint(no-debugger): only a warning ${failures.length}
   ╭─[a.js:1:1]
   ╰────

${each(failures, ([name, line]) => `  × eslint(no-unused-vars): no ${name}\n   ╭─[a.js:${line}:5]\n   ╰────\n`)}
Found 1 warning and ${failures.length} errors.`,
  'biome ci': (failures) => `a.js:1:1 lint/style/useConst  FIXABLE  ━━━━━━

  ! only a warning ${failures.length}

${each(failures, ([name, line]) => `\u001b[0ma.js:${line}:5\u001b[0m lint/correctness/noUnusedVariables ━━━━━━\n\n  ✖ no ${name}\n`)}
Checked 2 files in 60ms. No fixes applied.
ci ━━━━━━

  ✖ Some errors were emitted while running checks.`,
};
