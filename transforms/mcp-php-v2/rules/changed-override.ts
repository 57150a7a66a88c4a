import type { PhpProject } from '../../kit/php/project.js';
import { definePhpRule } from '../../kit/php/rule.js';
import { classesInType, declaredName, shortName } from '../../kit/php/syntax/names.js';
import { CLASSES, field, is, nameNodeOf, parametersOf, sameName } from '../../kit/php/syntax/nodes.js';
import type { PhpNode } from '../../kit/php/syntax/parse.js';
import { CHANGED_SIGNATURES, type ChangedSignature } from '../tables/signatures.js';

export const changedOverride = definePhpRule({
  id: 'mcp-php-v2/changed-override',
  title: 'An override no longer matches the method of the SDK',
  why: 'v2 adds parameters to some methods and changes what others return. PHP stops with a fatal error when it loads a subclass whose override still has the old signature.',
  before: 'public function listTools(): ListToolsResult\n{\n    return parent::listTools();\n}',
  after:
    'public function listTools(?string $cursor = null): ListToolsResult\n{\n    return parent::listTools($cursor);\n}',
  runsIn: 'both',
  runOnProject(project, context) {
    const { isA, method } = project.declarations;
    for (const className of project.find(...CLASSES).map(declaredName)) {
      for (const signature of CHANGED_SIGNATURES.filter(({ owner }) => isA(className, owner))) {
        const override = method(className, signature.method);
        const cure = override && (parameterCure(override, signature) ?? returnCure(project, override, signature));
        if (!override || !cure) continue;
        const overridden = `${shortName(signature.owner)}::${signature.method}()`;
        context.report(
          nameNodeOf(override),
          'blocker',
          `This override of \`${overridden}\` is a fatal error when its class loads on v2. ${cure}`,
        );
      }
    }
  },
});

function parameterCure(override: PhpNode, { from = 0, parameters = [] }: ChangedSignature): string | undefined {
  const own = parametersOf(override);
  const variadic = own.find((parameter) => is(parameter, 'variadic_parameter'));
  const firstWrong = parameters.findIndex((wanted, index) => {
    const parameter = own[from + index] ?? variadic;
    return !parameter || !(parameter === variadic || field(parameter, 'default_value')) || !accepts(parameter, wanted);
  });
  if (firstWrong === -1) return undefined;
  const list = `\`${parameters.slice(firstWrong).join(', ')}\``;
  return own.length > from + firstWrong
    ? `From position ${from + firstWrong + 1} on, its parameters must be ${list}.`
    : `Add ${list} to its parameters.`;
}

/** An override may widen a parameter's type. Classes are compared by their short names. */
function accepts(parameter: PhpNode, wanted: string): boolean {
  const type = field(parameter, 'type');
  if (!type || sameName(type.text, 'mixed')) return true;
  const own = [...type.text.split(/[?|\s]+/), ...classesInType(type)].map(shortName);
  const needed = wanted
    .slice(0, wanted.indexOf(' '))
    .split(/[?|]/)
    .filter((name) => name !== '' && name !== 'null');
  return needed.every((name) => own.some((candidate) => sameName(candidate, name)));
}

function returnCure(project: PhpProject, override: PhpNode, { returns }: ChangedSignature): string | undefined {
  if (!returns) return undefined;
  const type = field(override, 'return_type');
  const fits =
    sameName(type?.text, 'never') || classesInType(type).some((name) => project.declarations.isA(name, returns));
  return fits ? undefined : `It must now return \`${returns}\`.`;
}
