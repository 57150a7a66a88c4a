import { randomUUID } from 'node:crypto';
import { createServer, type ServerResponse } from 'node:http';
import { finished } from 'node:stream/promises';
import { listenOn } from '../../bot/server/listen.js';
import { messageOf } from '../../user-error.js';

export interface BrowserStep {
  readonly port: number;
  readonly manifest: object;
  /** GitHub's page for a new app. */
  readonly formUrl: string;
  /** Returns where to send the browser next. */
  onCode(code: string): Promise<string>;
}

/** GitHub takes a manifest only as a form that a signed-in browser posts, and sends that browser back with a code. */
export async function registerInBrowser({ port, manifest, formUrl, onCode }: BrowserStep): Promise<string> {
  // Without it, any web page could hand us the code of an app of its own.
  const state = randomUUID();
  const server = createServer();
  const bound = await listenOn(server, '127.0.0.1', port);
  const origin = `http://127.0.0.1:${bound}`;
  const page = formPage(`${formUrl}?state=${state}`, { ...manifest, redirect_url: `${origin}/created` });

  const answer = new Promise<[string, ServerResponse]>((resolve) => {
    server.on('request', (request, response) => {
      const [path, search] = request.url?.split('?') ?? [];
      const query = new URLSearchParams(search);
      const code = query.get('code');
      if (path === `/${state}`) response.setHeader('content-type', 'text/html; charset=utf-8').end(page);
      else if (path === '/created' && code && query.get('state') === state) resolve([code, response]);
      else response.writeHead(404).end('Open the address that `sdkshift register` printed.');
    });
  });
  const tunnel = `ssh -L ${bound}:127.0.0.1:${bound} THIS_HOST`;
  process.stderr.write(`Open this page in your browser:\n\n  ${origin}/${state}\n\n`);
  process.stderr.write(`If the browser is on another machine, first run there: ${tunnel}\n`);

  const [code, response] = await answer;
  try {
    const next = await onCode(code);
    response.writeHead(303, { location: next }).end();
    return next;
  } catch (error) {
    response.writeHead(502, { 'content-type': 'text/plain; charset=utf-8' }).end(messageOf(error));
    throw error;
  } finally {
    // The person may have closed the tab.
    await finished(response).catch(() => undefined);
    server.close().closeAllConnections();
  }
}

function formPage(action: string, manifest: object): string {
  const escaped = (text: string): string => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<!doctype html>
<html lang="en">
<title>Register sdkshift</title>
<body style="font-family: system-ui; max-width: 40rem; margin: 3rem auto">
<h1>Register sdkshift</h1>
<p>GitHub will ask you to confirm the app's name, and then which repositories to install it on.</p>
<form method="post" action="${escaped(action)}">
<input type="hidden" name="manifest" value="${escaped(JSON.stringify(manifest))}">
<button autofocus>Continue to GitHub</button>
</form>
<pre>${escaped(JSON.stringify(manifest, null, 2))}</pre>
`;
}
