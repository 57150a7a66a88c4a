import childProcess from 'node:child_process';
import fs from 'node:fs';
import { ClientRequest } from 'node:http';
import { syncBuiltinESMExports } from 'node:module';
import { resolve } from 'node:path';
import { NO_CALL } from '../notes.js';
import { before, currentCall, note } from './note.js';

const CHANGED_BY_MIGRATION = /(?:^|\/)(?:package(?:-lock)?\.json|[\w-]+\.lock|pnpm-lock\.yaml)$/;

/** With no network most handlers fail, but what they tried to send still shows what they made of their input. */
export function watchRequests(): void {
  const bodyOf = (body: unknown): string | undefined =>
    typeof body === 'string' || body instanceof URLSearchParams || Buffer.isBuffer(body) ? String(body) : undefined;
  before(globalThis, 'fetch', ([target, init]) => {
    const { url = String(target), method: own = 'GET' } = Object(target);
    const { method = own, body } = Object(init);
    if (currentCall.getStore()) note('sent', { method, url, body: bodyOf(body) });
  });
  for (const name of ['write', 'end']) {
    before(Object.getPrototypeOf(ClientRequest.prototype), name, ([body], request) => {
      if (request instanceof ClientRequest && currentCall.getStore())
        note('sent', {
          method: request.method,
          url: `${request.protocol}//${request.host}${request.path}`,
          body: bodyOf(body),
        });
    });
  }
}

/** A tool that lists, searches or reads its working folder sees the migration's own edits, as may a program that it runs. */
export function watchRepository(): void {
  const home = `${process.cwd()}/`;
  const seen = (): void => note('seesRepository', true, currentCall.getStore() ?? NO_CALL);
  const seenInCall = (): void => void (currentCall.getStore() && seen());
  for (const owner of [fs, fs.promises]) {
    for (const name of ['readdir', 'readdirSync', 'opendir', 'opendirSync']) {
      before(owner, name, ([path]) => void (home.startsWith(resolve(String(path)).replace(/\/?$/, '/')) && seen()));
    }
    for (const name of ['readFile', 'readFileSync', 'stat', 'statSync', 'lstat', 'lstatSync']) {
      before(owner, name, ([path]) => void (CHANGED_BY_MIGRATION.test(String(path)) && seenInCall()));
    }
  }
  before(childProcess.ChildProcess.prototype, 'spawn', seenInCall);
  for (const name of ['spawnSync', 'execSync', 'execFileSync']) before(childProcess, name, seenInCall);
  syncBuiltinESMExports();
}

/** So does one that lists the fields of an SDK object, which are the SDK's own. A rule asks a person about that. */
export function watchReflection(prototype: object): void {
  const isOfClass = (value: unknown): boolean => Object.prototype.isPrototypeOf.call(prototype, Object(value));
  for (const name of ['keys', 'getOwnPropertyNames']) {
    before(
      Object,
      name,
      ([value]) => void (isOfClass(value) && currentCall.getStore() && note('seesRepository', true)),
    );
  }
}
