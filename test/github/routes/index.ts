import { accountRoutes } from './accounts.js';
import { appRoutes } from './apps.js';
import { checkRoutes } from './checks.js';
import { ciRoutes } from './ci.js';
import { commentRoutes } from './comments.js';
import { contentRoutes } from './contents.js';
import { gitDataRoutes } from './git-data.js';
import { issueRoutes } from './issues.js';
import { pullRoutes } from './pulls.js';
import { refRoutes } from './refs.js';
import { reviewRoutes } from './reviews.js';

export const routes = [
  ...accountRoutes,
  ...appRoutes,
  ...checkRoutes,
  ...ciRoutes,
  ...commentRoutes,
  ...contentRoutes,
  ...gitDataRoutes,
  ...issueRoutes,
  ...pullRoutes,
  ...refRoutes,
  ...reviewRoutes,
];
