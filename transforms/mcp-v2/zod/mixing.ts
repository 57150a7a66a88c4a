import { typeValues } from '../../kit/js/analysis/flow/types.js';
import { sourcesOf } from '../../kit/js/analysis/origins.js';
import { annotationOf, FUNCTIONS, type Node, parametersOf, receiverOf } from '../../kit/js/syntax/nodes.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { isZod } from '../../mcp/registration.js';
import { V1 } from '../../mcp/targets.js';
import { conversionsIn } from './groups.js';
import { isSdkSchema, majorOfValue, nestedIn, pathOf, zod3Calls, zod3Within } from './values.js';

/** Whether a file treats the SDK's schemas, which are zod 4 from now on, as zod 3 ones. */
export function mixesSdkSchemas(file: SourceFile): boolean {
  const { project, path } = file;
  const { flow } = project;
  if (!project.dependencyOf(path, V1)) return false;
  const holdsSdk = (node: Node): boolean => {
    const values = sourcesOf(node);
    return [...values, ...flow.elements(values.filter(({ kind }) => kind === 'written'))].some(isSdkSchema);
  };
  const isTypedAsZod3 = (parameter: Node): boolean => {
    const type = annotationOf(parameter);
    const values = type ? typeValues(flow, type).filter(isZod) : [];
    return values.some((value) => /^Zod\w+#$/.test(pathOf(value)) && majorOfValue(value, parameter) === 3);
  };
  const addedToSdk = file.find('CallExpression').flatMap((call) => {
    const receiver = receiverOf(call);
    return receiver && nestedIn(call).length > 0 && sourcesOf(receiver).some(isSdkSchema) ? nestedIn(call) : [];
  });

  const takenAsZod3 = [
    ...zod3Calls(file).flatMap(nestedIn),
    ...conversionsIn(file).flatMap((call) => call.arguments.slice(0, 1)),
    ...file
      .find(...FUNCTIONS)
      .flatMap(parametersOf)
      .filter(isTypedAsZod3),
  ];
  return takenAsZod3.some(holdsSdk) || addedToSdk.some((node) => zod3Within(node).length > 0);
}
