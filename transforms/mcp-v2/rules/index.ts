import type { Rule } from '../../kit/js/rule.js';
import { rulesBeside } from '../../kit/rule-folder.js';

export const rules = await rulesBeside<Rule>(import.meta.url);
