import type * as contract from '../rule.js';
import type { PhpProject } from './project.js';
import type { PhpFile } from './syntax/parse.js';

/** A node is a place. */
export type PhpTarget = contract.Place<PhpFile>;
export type PhpRuleContext = contract.RuleContext<PhpTarget>;
export type PhpRule = contract.Rule<PhpProject, PhpFile, PhpTarget>;

export const definePhpRule = (rule: PhpRule): PhpRule => rule;
