import { printable } from '../report/plain-text.js';

export interface Progress {
  update(text: string): void;
  /** Clears the line. Call it before printing anything else. */
  stop(): void;
}

type Terminal = Pick<NodeJS.WriteStream, 'isTTY' | 'columns' | 'write'>;

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const CLEAR_LINE = '\r\u001B[K';

/** One line on stderr that says what is going on. It shows only on a terminal, so logs and pipes stay clean. */
export function startProgress(stream: Terminal = process.stderr): Progress {
  if (!stream.isTTY || process.env.TERM === 'dumb') return { update: () => {}, stop: () => {} };

  let frame = 0;
  let current = '';
  const draw = (): void => {
    const line = `${FRAMES.charAt(frame++ % FRAMES.length)} ${current}`;
    // A line that wraps cannot be cleared.
    if (current) stream.write(CLEAR_LINE + line.slice(0, (stream.columns || 80) - 1));
  };
  const timer = setInterval(draw, 100).unref();
  return {
    update(text) {
      current = printable(text).replace(/\s+/g, ' ');
      draw();
    },
    stop() {
      clearInterval(timer);
      if (current) stream.write(CLEAR_LINE);
      current = '';
    },
  };
}
