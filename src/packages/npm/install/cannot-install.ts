/** Why we will not, or cannot, run a package manager on a project. It makes a check `skipped`. */
export class CannotInstall extends Error {}
