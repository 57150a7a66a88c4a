import { readObject } from '../git/objects.js';
import { resolveCommit } from '../git/store.js';
import { type Call, checkLength, created, found, HttpError, invalid, ok, page, route } from '../http.js';
import { type Annotation, type CheckRun, fullName, type Repo, type State } from '../state.js';

interface Update {
  status?: string;
  conclusion?: string;
  external_id?: string;
  output?: CheckRun['output'] & { annotations?: Annotation[] };
}

const runOf = ({ repo, param }: Call<unknown>): CheckRun =>
  found(repo.checkRuns.find(({ id }) => id === Number(param('check_run_id'))));

function view({ annotations, output, ...run }: CheckRun): object {
  return { ...run, output: { ...output, annotations_count: annotations.length } };
}

function update(run: CheckRun, { status, conclusion, external_id, output }: Update): CheckRun {
  const { annotations = [], ...texts } = output ?? {};
  if (status === 'completed' && !conclusion)
    throw invalid('CheckRun', 'conclusion is required when status is completed');
  for (const { title, message, start_line, end_line } of annotations) {
    checkLength('title', title, 255);
    if (Buffer.byteLength(message) > 65_536) throw invalid('CheckRun', 'annotation message is too long');
    if (end_line < start_line) throw invalid('CheckRun', 'annotations are invalid');
  }
  run.status = conclusion ? 'completed' : (status ?? run.status);
  run.conclusion = conclusion ?? run.conclusion;
  run.external_id = external_id ?? run.external_id;
  run.output = { ...run.output, ...texts };
  // Updates append.
  run.annotations.push(...annotations);
  return run;
}

export function addCheckRun(
  state: State,
  repo: Repo,
  fields: Pick<CheckRun, 'name' | 'head_sha' | 'app'> & Partial<CheckRun>,
  progress: Update,
): CheckRun {
  const id = ++state.lastId;
  const sibling = repo.checkRuns.find(({ app, head_sha }) => app.id === fields.app.id && head_sha === fields.head_sha);
  const check_suite = sibling?.check_suite ?? { id: ++state.lastId };
  const blank = { external_id: '', status: 'queued', conclusion: null, output: {}, annotations: [] };
  const html_url = `${state.url}/${fullName(repo)}/runs/${id}`;
  const run = update({ id, check_suite, html_url, ...blank, ...fields }, progress);
  repo.checkRuns.push(run);
  return run;
}

export const checkRoutes = [
  route<Update & { name: string; head_sha: string }>(
    'POST /repos/{owner}/{repo}/check-runs',
    'checks:write',
    (call) => {
      const { state, repo, body } = call;
      const { name, head_sha } = body;
      if (!readObject(repo.dir, 'commit', head_sha)) throw new HttpError(422, `No commit found for SHA: ${head_sha}`);
      const slug = call.caller.account.login.replace('[bot]', '');
      const app = { id: slug === state.app.slug ? state.app.id : call.caller.account.id, slug };
      return created(view(addCheckRun(state, repo, { name, head_sha, app }, body)));
    },
  ),
  route<Update>('PATCH /repos/{owner}/{repo}/check-runs/{check_run_id}', 'checks:write', (call) =>
    ok(view(update(runOf(call), call.body))),
  ),
  route('GET /repos/{owner}/{repo}/check-runs/{check_run_id}', 'checks:read', (call) => ok(view(runOf(call)))),
  route('GET /repos/{owner}/{repo}/check-runs/{check_run_id}/annotations', 'checks:read', (call) =>
    page(call, runOf(call).annotations),
  ),
  route('GET /repos/{owner}/{repo}/commits/{ref}/check-runs', 'checks:read', (call) => {
    const { repo, query } = call;
    const sha = found(resolveCommit(repo.dir, call.param('ref')));
    const runs = repo.checkRuns.filter((run) => run.head_sha === sha).reverse();
    const wanted = runs.filter(
      (run) =>
        (query.filter === 'all' ||
          run === runs.find(({ name, check_suite }) => name === run.name && check_suite.id === run.check_suite.id)) &&
        (!query.check_name || run.name === query.check_name) &&
        (!query.status || run.status === query.status) &&
        (!query.app_id || run.app.id === Number(query.app_id)),
    );
    return page(call, wanted, view, 'check_runs');
  }),
];
