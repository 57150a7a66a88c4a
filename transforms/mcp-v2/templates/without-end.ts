import { PassThrough, type Readable } from 'node:stream';

/** A stream less its end, at which the transport would close and drop the answers that are not yet sent. */
export function withoutEnd(source: Readable = process.stdin): Readable {
  const input = new PassThrough();
  const forward = (chunk: Buffer) => input.write(chunk);
  const fail = (error: Error) => input.emit('error', error);
  input.once('resume', () => source.on('data', forward).on('error', fail));
  // A transport that is closed pauses its input, which lets the process exit.
  return input.once('pause', () => {
    source.off('data', forward).off('error', fail);
    if (source.listenerCount('data') === 0) source.pause();
  });
}
