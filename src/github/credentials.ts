import { createPrivateKey } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { messageOf, UserError } from '../user-error.js';

export interface AppCredentials {
  readonly appId: string;
  /** PEM. */
  readonly privateKey: string;
}

export function readApiUrl(env: NodeJS.ProcessEnv): string {
  const url = env.GITHUB_API_URL?.trim() || 'https://api.github.com';
  if (!/^https?:\/\/[^@]+$/.test(url) || !URL.canParse(url)) {
    throw new UserError('GITHUB_API_URL is not a plain URL. It should look like https://github.example.com/api/v3.');
  }
  return url.replace(/\/+$/, '');
}

export function readToken(env: NodeJS.ProcessEnv): string | undefined {
  const token = env.GITHUB_TOKEN?.trim();
  // `fetch` would refuse such a header, and quote it.
  if (token && /[^!-~]/.test(token)) {
    throw new UserError('GITHUB_TOKEN holds a space or a character that no token has. Copy it again.');
  }
  return token || undefined;
}

/** Undefined when none of the app's variables is set. */
export function readAppCredentials(env: NodeJS.ProcessEnv): AppCredentials | undefined {
  const appId = env.APP_ID?.trim();
  const key = env.PRIVATE_KEY?.trim() || (env.PRIVATE_KEY_PATH && readKeyFile(env.PRIVATE_KEY_PATH));
  if (!appId && !key) return undefined;
  if (!appId || !/^\d+$/.test(appId)) {
    throw new UserError('APP_ID must be the number under "App ID" on the app\'s settings page.');
  }
  if (!key)
    throw new UserError("PRIVATE_KEY is not set. Set it to the app's PEM key, or PRIVATE_KEY_PATH to its file.");

  // Many hosts cannot store line breaks in a variable, so keys arrive with \n or in Base64, as Probot takes them.
  const pem = key.includes('-----') ? key.replaceAll('\\n', '\n') : Buffer.from(key, 'base64').toString();
  try {
    return { appId, privateKey: createPrivateKey(pem).export({ type: 'pkcs8', format: 'pem' }).toString() };
  } catch {
    throw new UserError(
      "PRIVATE_KEY is not a PEM key. Generate one on the app's settings page and use the whole file.",
    );
  }
}

function readKeyFile(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    throw new UserError(`PRIVATE_KEY_PATH cannot be read (${messageOf(error)}). Point it at the app's PEM file.`);
  }
}
