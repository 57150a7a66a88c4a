import { type ChildProcess, spawn } from 'node:child_process';
import { tmpdir } from 'node:os';
import { baseEnvironment, DEFAULT_MEMORY_MB, withProcessLimits } from './run.js';

/** A script of ours that answers each message with one, and keeps what it has learnt between them. */
export interface Conversation {
  /** The answer, or why there is none, which completes "it …". One question at a time. */
  ask<Answer extends object>(question: object, timeoutMs: number): Promise<Answer | string>;
  /** Ends the process. A later question starts another. */
  end(): void;
}

/** The process has the limits of `run` and nothing of our environment. While it is idle, it does not keep us alive. */
export function converse(script: string): Conversation {
  let current: ChildProcess | undefined;
  const end = (): void => {
    current?.kill('SIGKILL');
    current = undefined;
  };

  function start(): ChildProcess {
    const [file, ...args] = withProcessLimits([process.execPath, script], DEFAULT_MEMORY_MB);
    const env = baseEnvironment(DEFAULT_MEMORY_MB);
    const child = spawn(file, args, { cwd: tmpdir(), env, stdio: ['ignore', 'ignore', 'ignore', 'ipc'] });
    const forget = (): void => {
      if (current === child) current = undefined;
    };
    child.on('exit', forget).on('error', forget).unref();
    return child;
  }

  function ask<Answer extends object>(question: object, timeoutMs: number): Promise<Answer | string> {
    current ??= start();
    const child = current;
    return new Promise((resolve) => {
      const settle = (answer: Answer | string): void => {
        clearTimeout(timer);
        child.off('message', settle).off('exit', onEnd).off('error', onEnd);
        child.channel?.unref();
        if (typeof answer === 'string') end();
        resolve(answer);
      };
      // V8 aborts when its heap is full.
      const onEnd = (): void =>
        settle(child.signalCode === 'SIGABRT' ? `needed more than ${DEFAULT_MEMORY_MB} MB` : 'crashed');
      const timer = setTimeout(() => settle(`took longer than ${Math.ceil(timeoutMs / 1000)} s`), timeoutMs);
      child.on('message', settle).on('exit', onEnd).on('error', onEnd);
      child.send(question, () => {});
    });
  }
  return { ask, end };
}
