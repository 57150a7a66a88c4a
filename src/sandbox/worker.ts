import { fork } from 'node:child_process';

export interface WorkerLimits {
  readonly timeoutMs: number;
  /** For the JavaScript heap. */
  readonly memoryMb: number;
  readonly signal?: AbortSignal;
}

export type WorkerEnd = 'exited' | 'out-of-time' | 'out-of-memory';

const SECRETS = /^(?:GITHUB_TOKEN|GH_TOKEN|PRIVATE_KEY(?:_PATH)?|WEBHOOK_SECRET|DATABASE_URL|PGPASSWORD)$/;
/** Time for a worker to end its own children and remove its scratch folders. */
const GRACE_MS = 5000;

/**
 * Runs a script of ours in a process of its own, sends it `input` and hands over each message that it sends back.
 * Settles once the process is gone, and rejects with the signal's reason if that is what ended it.
 */
export function runWorker<Message>(
  script: string,
  input: object,
  limits: WorkerLimits,
  onMessage: (message: Message) => void,
): Promise<{ end: WorkerEnd; stderr: string }> {
  const { signal } = limits;
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const worker = fork(script, {
      execArgv: [`--max-old-space-size=${limits.memoryMb}`],
      env: Object.fromEntries(Object.entries(process.env).filter(([name]) => !SECRETS.test(name))),
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      serialization: 'advanced',
      // In a group of its own, so that a Ctrl-C reaches only the parent, which may want to let the job finish.
      detached: true,
    });
    let end: WorkerEnd = 'exited';
    let stderr = '';
    let killer: NodeJS.Timeout | undefined;
    const stop = (): void => {
      worker.kill('SIGTERM');
      killer ??= setTimeout(() => worker.kill('SIGKILL'), GRACE_MS);
    };
    const timer = setTimeout(() => {
      end = 'out-of-time';
      stop();
    }, limits.timeoutMs);

    signal?.addEventListener('abort', stop);
    worker.stderr?.on('data', (chunk: Buffer) => {
      if (chunk.includes('heap out of memory')) end = 'out-of-memory';
      stderr = (stderr + chunk).slice(-2000);
    });
    worker.on('message', onMessage);
    worker.on('error', reject);
    worker.on('close', () => {
      clearTimeout(timer);
      clearTimeout(killer);
      signal?.removeEventListener('abort', stop);
      if (signal?.aborted) reject(signal.reason);
      else resolve({ end, stderr });
    });
    // A worker that dies before it reads its input is reported by its end.
    worker.send(input, () => {});
  });
}
