import { fileIn } from '../../../packages/paths.js';
import type { Shell, ShellOptions, ShellResult } from '../../../sandbox/shell/shell.js';

/** Where neither git nor a linter looks. */
const STAND_IN = 'node_modules/.sdkshift-fonts.cjs';
const FAILED_FONT = /Failed to fetch .* from Google Fonts/;
const STYLESHEET = /https:\/\/fonts\.googleapis\.com\/css2\?[^\s`'"]+/g;

/**
 * Runs a command, and once more with stand-ins if Next.js failed to download its fonts. Next.js takes them from a module
 * that maps each address to a stylesheet. Turbopack reads its keys, and names them as it fails; webpack looks each up.
 */
export async function runWithoutGoogleFonts(copy: Shell, command: string, options: ShellOptions): Promise<ShellResult> {
  const startedAt = performance.now();
  const first = await copy.run(command, options);
  const timeoutMs = options.timeoutMs - (performance.now() - startedAt);
  if (first.ok || first.stopped || timeoutMs <= 0 || !FAILED_FONT.test(first.output)) return first;
  copy.write(
    STAND_IN,
    `const css = '@font-face { font-family: stand-in; src: local(Arial); }';
const named = Object.fromEntries(${JSON.stringify(first.output.match(STYLESHEET) ?? [])}.map((url) => [url, css]));
module.exports = new Proxy(named, { get: (_, key) => (String(key).startsWith('https://') ? css : named[key]) });
`,
  );
  const env = { ...options.env, NEXT_FONT_GOOGLE_MOCKED_RESPONSES: fileIn(copy.root, STAND_IN) };
  return copy.run(command, { ...options, timeoutMs, env });
}
