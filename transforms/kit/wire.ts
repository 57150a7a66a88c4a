import type { Package, Tree } from './migration.js';

/** Whether a file is there for a Worker or a framework's route, and none of these programs imports it. */
export type PlatformTest = (
  repository: { readonly tree: Tree; readonly packages: readonly Package[] },
  file: string,
  programs: readonly string[],
) => boolean;

/** What a migration asks of a running program, to show that its callers see the same thing before and after. */
export interface WireProbe {
  /** Matches the text of a file that starts such a server. A package with no such file is not run. */
  readonly startsServer: RegExp;
  /** The first words of package scripts that may start such a server, besides `start`, `serve`, `server` and `dev`. */
  readonly scriptNames?: readonly string[];
  /** `startsServer` also matches a library or a plugin, whose server only another program starts. */
  readonly mayBeLibrary?: boolean;
  /** Asked of the files that match `startsServer`, where no entry has answered. */
  readonly isRunByPlatform?: PlatformTest;
  /** For a project in which no file starts a server: how to serve one that a module only exports. */
  readonly host?: {
    /** Matches the text of a file that may export a server. */
    readonly buildsServer: RegExp;
    /** A program of ours, by its name in `imports` of package.json. Its argument is the file. */
    readonly module: string;
  };
  /** What the program told the probe, or undefined when it does not speak the protocol. */
  observe(program: RunningProgram, side: 'before' | 'after'): Promise<Observation | undefined>;
  /** Faults that only show when both sides are held against each other, which facts cannot express. */
  compare?(before: Observation, after: Observation): Promise<Difference[]>;
  /** Listings are not behaviour: with this, each server that answers `observe` is put to work too. */
  readonly calls?: CallsProbe;
}

export interface Difference {
  /** The first part of the facts' keys: "tool add". */
  readonly subject: string;
  readonly message: string;
}

export interface Observation {
  /**
   * What callers rely on. One that is lost or differs after is a fault. A key is a path joined by ": ", such as
   * "tool add: field a: default"; give "tool add" a fact too, so that its loss is reported once.
   */
  readonly facts: ReadonlyMap<string, string>;
  /** What is wrong in itself, whatever the other side showed. */
  readonly faults: readonly string[];
  /** What went wrong while asking. It is shown only to explain a lost fact. */
  readonly errors?: readonly string[];
  /** For the verdict: "12 tools, 2 prompts". */
  readonly summary: string;
  /** Whatever the probe keeps for its own `compare` and `calls`. */
  readonly listed?: unknown;
}

export interface CallsProbe {
  /** A module of ours, by its name in `imports` of package.json, that is loaded into the program before its code. */
  readonly preload?: string;
  /** Works out the calls from what the old code told `observe`. The same observation must give the same calls. */
  plan(before: Observation): Promise<CallScript>;
}

/**
 * Makes the calls on a program that has just been started. It runs first on the old code, then on the new, and on both
 * again if they differ, so it may learn from its first run what to wait for. Undefined is for a program that is silent.
 */
export type CallScript = (program: WatchedProgram, side: 'before' | 'after') => Promise<Transcript | undefined>;

export interface WatchedProgram extends RunningProgram {
  /** The value of each line `{"sdkshift":…}` that the preload has written to stdout so far, over all restarts. */
  notes(): readonly unknown[];
}

export interface Transcript {
  readonly exchanges: readonly Exchange[];
  /** What was left unproven, as a clause: "3 tools were not called in time". It makes a pass partial. */
  readonly gap?: string;
}

/** One call and what came of it. It is held against the old code's exchange that has the same `id`. */
export interface Exchange {
  readonly id: string;
  /** "tool add". Noise is learnt, and differences are reported, by subject. */
  readonly subject: string;
  /** What was sent, for a person. It may be empty. */
  readonly input: string;
  /** What else sets the call apart: "from two clients at once". */
  readonly occasion?: string;
  /** Who called, unless it is the usual client: "a 1.x client". Several clients may make the call of one `id`. */
  readonly client?: string;
  /** Most telling first. One that either side lacks is not compared. */
  readonly aspects: readonly Aspect[];
}

export interface Aspect {
  /** Completes "… differs in": "its result". */
  readonly name: string;
  /** Any JSON. Text that holds JSON is compared as JSON. Clock times, UUIDs, ports and stack traces do not count. */
  readonly value: unknown;
  /** Shown in the place of the value. */
  readonly shown?: string;
  /** It holds no measurements, so a number under a name such as `duration` counts too. */
  readonly exact?: boolean;
}

/** A program in the sandbox. Every call ends within the check's time limit. */
export interface RunningProgram {
  /** Sends a JSON-RPC request on stdin; resolves with the whole reply, or undefined when none comes. */
  request(method: string, params?: object): Promise<JsonRpcReply | undefined>;
  notify(method: string, params?: object): void;
  /**
   * Sends a request to the port that the program listens on, once it does; undefined when it never does or gives no
   * answer. Of several ports, the first that does not answer 404 is used, or the one that a whole URL names.
   */
  fetch(path: string, init?: RequestInit): Promise<Response | undefined>;
  /** The paths of the first few web addresses that it has printed so far, as a server does once it listens. */
  printedPaths?(): string[];
  /** Starts the program afresh, for a second client. */
  restart(): Promise<void>;
}

export interface JsonRpcReply {
  readonly result?: unknown;
  readonly error?: { readonly code: number; readonly message: string; readonly data?: unknown };
}

/** What `sdkshift probe` asks of a server that a person names, and the words for its answers. */
export interface ProbeSuite {
  /** `url` is absent on stdio. A string says what a program that does not speak the protocol at all answered. */
  run(program: RunningProgram, url: string | undefined): Promise<ProbeRow[] | string>;
  /** The HTTP header that names a session. Each session is ended afterwards. */
  readonly sessionHeader: string;
  /** Completes "the command that starts …". */
  readonly server: string;
  /** Completes "URL …", given the string from `run`. */
  notAnEndpoint(answer: string): string;
  readonly allPassed: string;
  /** `skipped` is a count with its noun: "14 probes". */
  someSkipped(skipped: string): string;
}

export interface ProbeRow {
  readonly id: string;
  readonly title: string;
  readonly status: 'passed' | 'failed' | 'skipped';
  readonly detail?: string;
}
