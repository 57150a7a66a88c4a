import { raiseNodeVersions } from '../../kit/js/project/node-versions/raise.js';
import { NODE_20 } from '../../kit/js/project/node-versions/releases.js';
import { ownerOf } from '../../kit/js/project/packages.js';
import { defineRule } from '../../kit/js/rule.js';
import type { Package } from '../../kit/migration.js';
import { outdatedIn } from '../dependencies.js';
import { isModulePackage } from '../model/package-config.js';

/** The releases that can `require` an ES module, as the SDK's CommonJS build does. */
const REQUIRES_MODULES = '^20.19 || >=22.12';

export const nodeVersion = defineRule({
  id: 'a2a-v1/node-version',
  title: '1.x needs Node 20',
  why: '0.3 ran on Node 18. From CommonJS, 1.x needs 20.19, the first that can `require` an ES module. `engines`, version files and Dockerfiles are raised. CI and Compose files are yours to change, and so is an image that is pinned by its digest or has no tag for Node 20.',
  before: 'FROM node:18',
  after: 'FROM node:20',
  runOnProject(project, context) {
    const requires = (member: Package): boolean =>
      project.files.some((file) => ownerOf(project, file.path) === member && !isModulePackage(file));
    raiseNodeVersions(project, context, {
      sdk: 'the A2A SDK',
      line: NODE_20,
      members: outdatedIn(project),
      narrower: (member) => (requires(member) ? REQUIRES_MODULES : undefined),
    });
  },
});
