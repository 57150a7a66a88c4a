import { lineAt } from '../../kit/edits.js';
import { defineRule } from '../../kit/js/rule.js';
import { isScript } from '../../kit/js/syntax/parse.js';

const PROXY_CONFIG = /\.(conf|ya?ml|toml|json|tf)$|(^|\/)Caddyfile$/;

export const extensionHeader = defineRule({
  id: 'a2a-v1/extension-header',
  title: 'The extensions header lost its `X-`',
  why: '1.0 peers send `A2A-Extensions` and `A2A-Version`. A CORS list, a proxy or code that knows only `X-A2A-Extensions` drops or misses them.',
  before: "cors({ allowedHeaders: ['X-A2A-Extensions'] })",
  after: "cors({ allowedHeaders: ['X-A2A-Extensions', 'A2A-Extensions', 'A2A-Version'] })",
  runOnProject(project, context) {
    for (const path of project.tree.paths.filter((candidate) => isScript(candidate) || PROXY_CONFIG.test(candidate))) {
      const text = project.held.has(path) || project.tree.locked(path) ? '' : (project.tree.read(path) ?? '');
      const { index } = /^(?!\s*(\/\/|\*|#)).*x-a2a-extensions/im.exec(text) ?? {};
      if (index === undefined || /(?<!x-)a2a-extensions/i.test(text)) continue;
      const message = '1.0 peers name this header `A2A-Extensions`, and also send `A2A-Version`. Accept those too.';
      const file = project.files.find((candidate) => candidate.path === path);
      if (file)
        context.report(file.at({ start: index + (/x-a2a/i.exec(text.slice(index))?.index ?? 0) }), 'check', message);
      else context.report({ path, line: lineAt(text, index) }, 'check', message);
    }
  },
});
