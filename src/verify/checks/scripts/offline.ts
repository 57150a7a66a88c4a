import { fileIn } from '../../../packages/paths.js';
import type { Environment } from '../../../sandbox/run.js';
import type { ShellOptions, ShellResult } from '../../../sandbox/shell/shell.js';
import { packagesLackingAddons } from '../../working-copy/addons.js';
import type { WorkingCopy } from '../../working-copy/working-copy.js';

/** Where neither git nor a linter looks. */
const FONTS = 'node_modules/.sdkshift-fonts.cjs';
const FAILED_FONT = /Failed to fetch .* from Google Fonts/;
const STYLESHEET = /https:\/\/fonts\.googleapis\.com\/css2\?[^\s`'"]+/g;

/** Runs a command, and again where it fails for want of a download that can be made up for. */
export async function runOffline(copy: WorkingCopy, command: string, options: ShellOptions): Promise<ShellResult> {
  const deadline = performance.now() + options.timeoutMs;
  let { env } = options;
  let result = await copy.run(command, options);
  // In the order in which a build meets them.
  for (const remedy of [standInFonts, compiledAddons]) {
    if (result.ok || result.stopped) break;
    const variables = await remedy(copy, result.output);
    const timeoutMs = deadline - performance.now();
    if (!variables || timeoutMs <= 0) continue;
    env = { ...env, ...variables };
    result = await copy.run(command, { ...options, timeoutMs, env });
  }
  return result;
}

async function compiledAddons(copy: WorkingCopy, output: string): Promise<Environment | undefined> {
  const names = packagesLackingAddons(output);
  return names.length > 0 && (await copy.buildAddons(names)).length > 0 ? {} : undefined;
}

/**
 * Next.js takes its fonts from a module that maps each address to a stylesheet. Turbopack reads the keys, and names them
 * as it fails; webpack looks each one up.
 */
async function standInFonts(copy: WorkingCopy, output: string): Promise<Environment | undefined> {
  if (!FAILED_FONT.test(output)) return undefined;
  copy.write(
    FONTS,
    `const css = '@font-face { font-family: stand-in; src: local(Arial); }';
const named = Object.fromEntries(${JSON.stringify(output.match(STYLESHEET) ?? [])}.map((url) => [url, css]));
module.exports = new Proxy(named, { get: (_, key) => (String(key).startsWith('https://') ? css : named[key]) });
`,
  );
  return { NEXT_FONT_GOOGLE_MOCKED_RESPONSES: fileIn(copy.root, FONTS) };
}
