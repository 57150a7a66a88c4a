import { isSameValue } from '../../kit/js/analysis/bindings.js';
import { actualOf } from '../../kit/js/analysis/test-runner.js';
import { ownerOf } from '../../kit/js/project/packages.js';
import { type Call, calleeName, isCall, type Node, unwrap } from '../../kit/js/syntax/nodes.js';
import { propertiesNamed, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { isTestFile } from '../../kit/migration.js';
import { v1 } from '../sdk.js';

const CALLED_WITH = /^(to(HaveBeen|Be)(Last|Nth)?Called(ExactlyOnce)?With|lastCalledWith)$/;

/** Where the tests of a file's package assert what an SDK class, or its stand-in, was constructed with. */
export function constructorAssertions({ project, path }: SourceFile, className: string): Call[] {
  return project.moving
    .filter((test) => isTestFile(test.path) && ownerOf(project, test.path) === ownerOf(project, path))
    .filter(({ text }) => text.includes(className))
    .flatMap((test) => {
      const standIns = propertiesNamed(test, className).map(({ value }) => value);
      const isClass = (actual: Node): boolean =>
        v1.mayBe(actual, className) ||
        standIns.some((standIn) => isSameValue(standIn, actual)) ||
        test.textOf(actual).toLowerCase().endsWith(className.toLowerCase());
      return test.calls.filter((matcher) => {
        const actual = CALLED_WITH.test(calleeName(matcher) ?? '') ? actualOf(matcher) : undefined;
        return actual !== undefined && isClass(withoutMocked(actual));
      });
    });
}

function withoutMocked(node: Node): Node {
  const inner = unwrap(node);
  return unwrap((isCall(inner) && calleeName(inner) === 'mocked' && inner.arguments[0]) || inner);
}
