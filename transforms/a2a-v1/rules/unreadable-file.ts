import { isComponent, reportComponents } from '../../kit/js/project/components.js';
import { unreadableFiles } from '../../kit/js/project/unreadable.js';
import { defineRule } from '../../kit/js/rule.js';
import { isScript } from '../../kit/js/syntax/parse.js';
import { SDK } from '../targets.js';

/** Words that hardly any code but A2A's has. */
const MARKS =
  /\bkind\s*(:|[=!]==?)\s*['"](text|file|data|message|task|status-update|artifact-update)['"]|\b(artifactId|defaultInputModes|securitySchemes|\w*PushNotificationConfig\w*)\b|\.status\??\.state\b|\.artifacts?\??\.|[cC]ard\??\.(url|skills|capabilities)\b|\bstate\W+input-required/;

export const unreadableFile = defineRule({
  id: 'a2a-v1/unreadable-file',
  ...unreadableFiles,
  why: 'A file that does not parse, is generated, or whose rewrite would not parse, is left as it is. Both versions of the SDK have one name, so it has to be migrated by hand before the pull request is merged.',
  runOnProject(project, context) {
    const { mentioning, tree } = project;
    const components = tree.paths.filter((path) => isComponent(path) && tree.read(path)?.includes(SDK));
    for (const path of [...mentioning, ...components]) {
      const reason = tree.locked(path) ?? (isScript(path) ? undefined : 'a component');
      const built = reason === 'generated' || reason === 'minified';
      const message = built
        ? `This ${reason} file holds SDK 0.3 and was not edited. Build it again after the migration.`
        : `This file uses the SDK and was not edited (${reason}). Migrate it by hand.`;
      if (reason) context.report({ path, line: 1 }, built ? 'check' : 'blocker', message);
    }
    if (project.plan !== 'boundary') reportComponents(context, project, SDK, MARKS);
  },
});
