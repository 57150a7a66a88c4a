// Loaded into the agent. The sandbox has no network, so this stands in for the webhook that the calls register.
globalThis.fetch = new Proxy(globalThis.fetch, {
  apply(send, self, [url, init]: Parameters<typeof fetch>) {
    if (String(url) !== 'https://webhook.invalid/') return Reflect.apply(send, self, [url, init]);
    const token = new Headers(init?.headers).get('x-a2a-notification-token');
    process.stdout.write(`\n${JSON.stringify({ sdkshift: { token, body: JSON.parse(String(init?.body)) } })}\n`);
    return Promise.resolve(new Response());
  },
});
