/** Someone waiting for the program. */
export interface Waiter {
  giveUp(): void;
  onLine?(line: string): void;
  onMessage?(message: Readonly<Record<string, unknown>>): void;
}

/** Registers a waiter, and returns how to remove it. */
type Wait = (waiter: Waiter) => () => void;

/** The body streams, so that server-sent events can be read as they come. */
export function receiveResponse(id: number, wait: Wait): Promise<Response | undefined> {
  return new Promise((resolve) => {
    let done = (): void => {};
    const body = new ReadableStream<Uint8Array>({
      cancel: () => done(),
      start(controller) {
        const end = (): void => {
          done();
          controller.close();
          resolve(undefined);
        };
        done = wait({
          giveUp: end,
          onMessage({ id: about, status, headers, chunk }) {
            if (about !== id) return;
            if (typeof chunk === 'string') controller.enqueue(Buffer.from(chunk, 'base64'));
            else if (typeof status !== 'number' || !Array.isArray(headers)) end();
            else resolve(new Response([204, 205, 304].includes(status) ? null : body, { status, headers }));
          },
        });
      },
    });
  });
}
