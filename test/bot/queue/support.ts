import { expect, vi } from 'vitest';

export const job = (id, installation = 1) => ({
  kind: 'repository' as const,
  installation,
  id,
  owner: 'acme',
  name: `r${id}`,
});
export const until = (check) => vi.waitFor(check, { timeout: 240_000 });
export const idle = (queue) => until(async () => expect(await queue.counts()).toEqual({ waiting: 0, running: 0 }));

const quiet = () => {};
export const silent = { debug: quiet, info: quiet, warn: quiet, error: quiet };

export function gate() {
  let open: () => void;
  const passed = new Promise<undefined>((resolve) => {
    open = () => resolve(undefined);
  });
  return { passed, open };
}
