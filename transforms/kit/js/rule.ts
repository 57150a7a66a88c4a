import type * as contract from '../rule.js';
import type { Project } from './project/project.js';
import type { Node } from './syntax/nodes.js';
import type { SourceFile } from './syntax/source-file.js';

/** A node, or any other stretch of text as `file.at()` gives it. */
export type Target = Node | contract.Place<SourceFile>;
export type RuleContext = contract.RuleContext<Target>;
export type Rule = contract.Rule<Project, SourceFile, Target>;

export const defineRule = (rule: Rule): Rule => rule;
