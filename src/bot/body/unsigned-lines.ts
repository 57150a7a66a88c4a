import type { Claim } from './signed-lines.js';

// Release 0.1.0 signed no lines, so its own are known by their wording. Open pull requests hold these texts.

const sentences = [
  '<!-- sdkshift:footer -->',
  '### Resolve before merging',
  '### Check: behaviour may differ',
  '### Good to know',
  '### Commonest blockers',
  'This would be a draft, but drafts are not available in this repository.',
  'Closed by sdkshift: this no longer applies to the default branch.',
  'Closed on request. Comment `/sdkshift recreate` to start this migration again.',
  'sdkshift looks again after each push, and opens a pull request as soon as it can rewrite something. Comment `/sdkshift ignore` to stop that.',
  'This branch is yours now: sdkshift no longer updates it. `/sdkshift recreate` starts again and drops your commits.',
  '<sub>sdkshift rewrites this issue as things change.</sub>',
];

/** Each matches our part of a line. Whatever follows it was typed. */
const anywhere = [
  /^(?:✅|🟡|⛔) \*\*(?:Ready to merge|Review before merging|Do not merge yet|Nothing was changed)\.\*\* .*?\.(?=\s|$)/u,
  /^(?:- \*\*What:\*\* )?Migrates .*?, in \d+ files?\./,
  /^- \*\*[\w ]+:\*\* .* <!-- sdkshift:opening -->/,
  /^\| (?:Package \| From \| To(?: \| In)?|What changed \| Places|Check \| Result \| Detail|Rule \| Repositories) \|/,
  /^### Security$/,
  /^ *[-*] (?:\[[ xX]\] )?\[`.*`\]\(\S+\)(?: \(fixed\))?(?:: .*<\/sub>)? <!-- sdkshift:follow-up:v1 \w+ -->/,
  /^- \*\*\d+ places\*\*: .* <sub>`[\w/-]+`<\/sub>/,
  /^\*\*\d+ more follow-ups?\*\* did not fit here\. .* lists them all\./,
  /^The v2 packages alone leave .*? --only [\w-]+`\./,
  /^Peers on protocol 0\.3 still work, .*? while old rows remain\./,
  /^`\w+` is off: peers on protocol 0\.3 .*? be called by it\./,
  /^<sub>(?:For the reason behind a rule|A push to this branch stops our updates)\b.*?<\/sub>/,
  /^This replaces the bare version bump in [#\d, ]+ which changes no code\./,
  /^[-*] \[[ xX]\] <!-- sdkshift:refresh --> Regenerate this pull request from the latest default branch/,
  /^`.*` is invalid\. sdkshift changes nothing .*? closes this issue\./,
  /^\*\*(?:\d+ of \d+ migrated|Nothing is outdated)\.\*\* \d+ repositor(?:y|ies) checked\./,
];

/** These are ours only where our last line matches the second pattern. */
const following: readonly (readonly [RegExp, RegExp])[] = [
  [/^\|(?: (?:`[^`]+`(?:, `[^`]+`)?|–|removed|---|\d+(?: manifests)?|and \d+ more) \|)+/, /^\|/],
  [/^\| .* <sub>`[\w/-]+`<\/sub> \| \d+ \|/, /^\|/],
  [/^\| \w+ \| (?:✅|❌|➖|🟡) .* \|/u, /^\|/],
  [/^---$/, /^<!-- sdkshift:footer/],
  [/^- Line \d+: .*/, /^- Line | is invalid\. /],
  [/^```text$/, / checked\.$/],
  [/^[\w ]+ [█░]{20} +\d+/, /^```text|[█░]/],
  [/^```$/, /[█░]/],
];

const inDashboard = [
  /^### [A-Z]+ protocol/,
  /^### [A-Z][a-z ]+ \(\d+\)/,
  /^<details><summary>.* \(\d+\)<\/summary>/,
  /^<\/details>/,
  /^- \[`[\w./-]+`\]\(\S+?\)(?:: .*)?/,
  /^- (?:\d+ private repositor(?:y|ies)|and \d+ more: .* lists them all)/,
];

/** Finds our lines in a body whose marker signs none, or that has lost its marker. */
export function claimUnsignedLines(lines: readonly string[], isDashboard: boolean): Map<number, Claim> {
  const claims = new Map<number, Claim>();
  let previous = '';
  lines.forEach((line, index) => {
    const afterBlank = !lines[index - 1];
    // A table of their own.
    if (afterBlank && line.startsWith('|')) previous = '';
    const patterns = [
      ...anywhere,
      ...following.filter(([, after]) => after.test(previous)).map(([pattern]) => pattern),
      ...(isDashboard ? inDashboard : []),
    ];
    const ours =
      sentences.find((sentence) => line.startsWith(sentence)) ??
      patterns.find((pattern) => pattern.test(line))?.exec(line)?.[0];
    if (ours === undefined) return;
    const typed = ours === line ? undefined : { at: ours.length, length: line.length - ours.length };
    previous = ours;
    claims.set(index, { afterBlank, typed });
  });
  return claims;
}
