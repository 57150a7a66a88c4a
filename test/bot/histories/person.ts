import { listCommits } from '../../github/git/history.js';
import type { LocalRepository } from '../../github/index.js';
import { branch, migrated, outdated } from '../support/world.js';

export type Pick = <T>(options: readonly T[]) => T;

/** Someone who works on the repository and our pull request, and remembers what they have done. */
export function personAt(repo: LocalRepository, pick: Pick) {
  /** Those that they have not given leave to drop, each with the file that it adds. */
  const commits = new Map<string, string>();
  /** Each with the number of the pull request that it was typed in. */
  const words = new Map<string, number>();
  let count = 0;
  const latest = () => repo.pulls().at(-1);
  const onBranch = () => (repo.head(branch) ? listCommits(repo.data.dir, repo.head(branch)) : []);

  const actions = {
    moveBase() {
      const code = `${'\n'.repeat(++count % 3)}oldMcp(${count}); // ${pick(['', '', 'CHECK', 'BLOCKER'])}\n`;
      repo.push({
        files: pick([{ ...outdated, 'app.js': code }, { ...outdated, 'app.js': code }, { 'news.txt': code }]),
      });
    },
    migrateByHand: () => repo.push({ files: migrated }),
    push() {
      const file = `mine-${++count}.txt`;
      if (repo.head(branch)) commits.set(repo.push({ branch, files: { [file]: 'Work\n' } }), file);
    },
    botPush: () =>
      repo.head(branch) && repo.push({ branch, files: { 'style.txt': `${++count}` }, by: 'autofix-ci[bot]' }),
    type() {
      const pull = latest();
      if (!pull) return;
      const word = `word${++count}${pick(['', '', '', 'w'.repeat(9000)])}.`;
      // Between any two words but those of the marker, which is hidden.
      const visible = pull.body.replace(/^<!-- sdkshift:v1 .*? -->/m, (marker) => 'x'.repeat(marker.length));
      const at = pick([
        0,
        pull.body.length,
        pick([...visible.matchAll(/\s/g)]).index,
        pick([...visible.matchAll(/\n/g)]).index,
      ]);
      const gap = pick([' ', '\n', '\n\n']);
      const beforeMarker = pull.body.startsWith('<!-- sdkshift:v1', at) ? '\n' : '';
      const body = pull.body.slice(0, at) + gap + word + gap + beforeMarker + pull.body.slice(at);
      if (body.length > 60_000) return;
      repo.editBody(pull.number, () => body.replace(/\r?\n/g, pick(['\n', '\r\n'])));
      words.set(word, pull.number);
    },
    tick: () =>
      latest() &&
      repo.editBody(latest().number, (body) => body.replace(pick(['[ ] [', '[ ] <']), (box) => box.replace(' ', 'x'))),
    command() {
      if (!latest()) return;
      const word = pick(['refresh', 'rebase', 'rebase', 'rebase', 'recreate', 'recreate', 'ignore']);
      repo.comment(latest().number, `/sdkshift ${word}`);
      if (word === 'recreate') for (const sha of onBranch()) commits.delete(sha);
    },
    close: () => latest()?.state === 'open' && repo.close(latest().number),
    reopen() {
      const pull = latest();
      if (pull?.state === 'closed' && pull.pull.head.sha === repo.head(branch)) repo.reopen(pull.number);
    },
  };
  const usual = ['moveBase', 'moveBase', 'moveBase', 'type', 'type', 'type', 'push', 'push', 'command', 'command'];

  return {
    /** Returns what it was. */
    act(): string {
      const name = pick([...usual, ...Object.keys(actions)]);
      actions[name]();
      return name;
    },
    lost(): string[] {
      const kept = new Set(onBranch());
      return [
        ...[...commits].filter(([sha, file]) => !kept.has(sha) || !repo.files(branch)[file]).map(([sha]) => sha),
        ...[...words]
          .filter(([word, number]) => !repo.pull(number).body.includes(word))
          .map(([word]) => word.slice(0, 20)),
      ];
    },
  };
}
