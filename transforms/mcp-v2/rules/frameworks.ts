import { defineRule } from '../../kit/js/rule.js';
import { isWithin } from '../frameworks/needs.js';
import { isNamed } from '../frameworks/table.js';
import { frameworkUses, isRaised } from '../frameworks/uses.js';

export const frameworks = defineRule({
  id: 'mcp-v2/frameworks',
  title: 'A framework moves to its release for v2',
  why: 'A package that wraps the SDK has to move with the code that it shares SDK objects with. It is raised where callers see no change by that. Packages of one family, such as those of Sentry, are raised together.',
  before: '"mcp-proxy": "^6.4.0"',
  after: '"mcp-proxy": "^6.7.0"',
  runOnProject(project) {
    for (const { member, row, raise: range } of frameworkUses(project).filter((use) => isRaised(project, use))) {
      const family = member.dependencies.filter(
        (other) => row && isNamed(row, other.name) && isWithin(other, row.v1) && isWithin(other, row.raise?.from),
      );
      for (const { name, section } of family)
        project.dependencyChanges.push({ manifest: member.manifest, section, name, range });
    }
  },
});
