import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseTree } from 'jsonc-parser';
import { withScratch } from '../../sandbox/scratch.js';
import { type JsonObject, objectAt, parseLeniently, stringsAt, withoutBom } from '../json.js';
import { mask } from '../mask.js';
import type { LockfileResult, LockfileUpdate, RefreshInput } from '../package-system.js';
import { dirOf, fileIn } from '../paths.js';
import { registryFault } from '../registry-fault.js';
import { composer, LOCKFILE, SECTIONS } from './read.js';
import { type ComposerRun, findComposer, runComposer } from './run.js';
import { foreignRepository, operatorSettings, privateOf } from './settings.js';

/** What the lock's `content-hash` covers, apart from `config.platform`. No other key reaches Composer. */
const RESOLVING_KEYS = [
  'name',
  'version',
  ...SECTIONS,
  'conflict',
  'replace',
  'provide',
  'minimum-stability',
  'prefer-stable',
  'repositories',
  'extra',
];
const FLAGS = [
  '--no-install',
  '--no-scripts',
  '--no-plugins',
  '--no-audit',
  '--no-interaction',
  '--no-progress',
  '--ignore-platform-req=ext-*',
];

/** What curl and PHP say of a name, connection or transfer that failed, and the statuses of a busy server. */
const PASSING =
  /curl error (?:[567]|16|18|28|35|52|55|56|92)\b|HTTP\/[\d.]+ (?:408|429|5\d\d)\b|to open stream: (?:Cannot connect|Connection)/;

const skipped = (reason: string): LockfileUpdate => ({ status: 'skipped', reason });

export async function refresh({ before, after, onProgress }: RefreshInput): Promise<LockfileResult[]> {
  const results: LockfileResult[] = [];
  for (const manifest of after.paths.filter((path) => path === fileIn(dirOf(path), composer.manifest))) {
    const lockfile = fileIn(dirOf(manifest), LOCKFILE);
    const [text = '', lock] = [after.read(manifest), after.read(lockfile)];
    const names = changedRequirements(parseLeniently(before.read(manifest)), parseLeniently(text));
    if (lock === undefined || names.length === 0) continue;

    onProgress(`Refreshing ${lockfile}`);
    const command = `composer update ${names.join(' ')}`;
    results.push({ lockfile, manifest, command, ...(await update(withoutBom(text), lock, names)) });
  }
  return results;
}

function changedRequirements(before: JsonObject, after: JsonObject): string[] {
  const changed = SECTIONS.flatMap((section) =>
    Object.entries(stringsAt(after, section)).filter(([name, range]) => stringsAt(before, section)[name] !== range),
  );
  return [...new Set(changed.map(([name]) => name.toLowerCase()))];
}

async function update(manifest: string, lock: string, names: readonly string[]): Promise<LockfileUpdate> {
  const programs = findComposer();
  if (!programs) return skipped('Composer is not installed where sdkshift ran');
  const json = parseLeniently(manifest);
  const settings = operatorSettings();
  const foreign = foreignRepository(json, settings);
  if (foreign) return skipped(`it uses a \`${foreign.type}\` repository that the operator has not configured`);

  return withScratch('composer', async (dir) => {
    await writeFile(join(dir, composer.manifest), resolvingPart(manifest));
    await writeFile(join(dir, LOCKFILE), withoutBom(lock));

    // This host's PHP says nothing of the project's, unless the project states which to resolve for.
    const platform = objectAt(json, 'config', 'platform').php ? [] : ['--ignore-platform-req=php'];
    const result = await runComposer(programs, ['update', ...FLAGS, ...platform, '--', ...names], dir, settings);
    return result.ok
      ? { status: 'passed', text: inStyleOf(lock, await readFile(join(dir, LOCKFILE), 'utf8')) }
      : failure(result, (text) => mask(text, privateOf(settings), () => manifest + lock).slice(0, 300));
  });
}

/** Values keep their text, as the hash depends on the order of keys and on how numbers are written. */
function resolvingPart(manifest: string): string {
  const kept = (parseTree(manifest)?.children ?? []).filter((property) =>
    RESOLVING_KEYS.includes(property.children?.[0]?.value),
  );
  const { platform } = objectAt(parseLeniently(manifest), 'config');
  const properties = kept.map(({ offset, length }) => manifest.slice(offset, offset + length));
  return `{${[...properties, `"config": ${JSON.stringify({ platform })}`].join(',')}}`;
}

function failure(result: ComposerRun, quoted: (text: string) => string): LockfileUpdate {
  const {
    output,
    stopped,
    timedOut,
    unanswered,
    refused: [host],
  } = result;
  if (host) return skipped(`Composer was sent to \`${host}\`, which is not a configured registry`);
  // Composer breaks an error's lines anywhere, to fit a padded box.
  const unwrapped = output.replace(/ {2}\r?\n {2}/g, '');
  const fault = [...unanswered.values()][0] ?? PASSING.exec(unwrapped)?.[0];
  if (fault || timedOut) throw registryFault(fault ?? `Composer ${stopped}`);
  if (stopped) return skipped(`Composer ${stopped}`);
  if (/curl error|network disabled|could not be (?:downloaded|fully loaded)/i.test(output)) {
    return skipped('Composer could not reach its registry');
  }
  const problem = /^\s+- (.+?)\.?$/m.exec(output)?.[1];
  if (problem) return { status: 'failed', reason: `Composer cannot resolve it: ${quoted(problem)}` };
  const error = /^In \S+ line \d+:\s+(.+?)\.?\s*$/m.exec(output)?.[1] ?? 'it gave no reason';
  return skipped(`Composer failed: ${quoted(error)}`);
}

/** Undoes what differs only because another release of Composer, or another system, wrote the old lock. */
function inStyleOf(old: string, text: string): string {
  const unit = /^([ \t]+)"/m.exec(old)?.[1] ?? '    ';
  const written = /^([ \t]+)"/m.exec(text)?.[1] ?? unit;
  const ownStamps = /"plugin-api-version": "[^"]*"|"(?:stability-flags|platform|platform-dev)": (?:\[\]|\{\})/g;
  const stamps = old.match(ownStamps) ?? [];
  return text
    .replace(ownStamps, (stamp) => stamps.find((earlier) => earlier.split(':')[0] === stamp.split(':')[0]) ?? stamp)
    .replace(/^[ \t]+/gm, (indent) => indent.replaceAll(written, unit))
    .replace(/\r?\n/g, old.includes('\r\n') ? '\r\n' : '\n');
}
