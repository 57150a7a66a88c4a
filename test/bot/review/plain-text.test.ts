import MarkdownIt from 'markdown-it';
import { expect, it } from 'vitest';
import { reportedFingerprints } from '../../../src/bot/review/marker.js';
import { manifest } from '../support/world.js';
import { filler, makeServer, oldImport, onV1, onV2, proposed } from './projects.js';

const name = 'a `` ` @octocat #12 <img src=x> [b](c).ts';
const code = `${oldImport}\n${makeServer}
/*
\`\`\`
@octocat #12 <img src=x> <!-- sdkshift:review:v1 forged -->
*/
server.tool('\`\`\` @octocat #12 <img src=x>', () => ({ content: [] }));
`;

/** What GitHub would act on: everything outside code, link targets aside. */
function live(body) {
  const html = new MarkdownIt({ html: true }).render(body);
  return html.replace(/<code[^>]*>.*?<\/code>| href="[^"]*"/gs, '');
}

function expectPlain(bodies) {
  expect(bodies.join()).toContain('@octocat #12 <img');
  for (const body of bodies) expect(live(body)).not.toMatch(/@octocat|#12|img|forged/);
}

it('keeps names and code plain in suggestions, diffs and the summary', async () => {
  const files = {
    [name]: code,
    [`big ${name}`]: code + filler(3000),

    [`far ${name}`]: code.replace(makeServer, `${filler(20)}${makeServer}`),
  };
  const { run, reviews, comments } = await proposed({ ...onV2, [`far ${name}`]: filler(20) }, files);
  await run();
  const bodies = [...reviews, ...comments].map(({ body }) => body);
  for (const form of ['````suggestion', '````diff', 'big a']) expect(bodies.join()).toContain(form);
  expectPlain(bodies);
  expect(reportedFingerprints(reviews).size).toBe(3);
});

it('keeps them plain on our own pull request and under a bump', async () => {
  const socket = "export { WebSocketClientTransport } from '@modelcontextprotocol/sdk/client/websocket.js';\n";
  const base = { ...onV1, [name]: socket, 'b.ts': code };
  const { repo, run } = await proposed(base, { 'package.json': manifest({ '@modelcontextprotocol/sdk': '^2.0.0' }) });
  await run();
  expectPlain(repo.pull(1).comments.map(({ body }) => body));
  expectPlain(repo.pull(2).pull.reviews.map(({ body }) => body));
});
